/*
 * The link scanner. It reports each URL of a response's headers and of its HTML, SVG, CSS or
 * JavaScript to a visitor. Extraction, mirrors and the check of anchors all use it, so they cannot
 * disagree.
 */
#ifndef SWIM_SCAN_H
#define SWIM_SCAN_H

#include "html/document.h"
#include "scan/attributes.h"
#include "url/url.h"

/* One URL, as a response spells it. It is valid until the visitor returns. */
typedef struct {
	Wanted kind;      /* WANT_LINKS, WANT_ASSETS, WANT_OTHERS or WANT_METADATA */
	const char *rel;  /* as in swim-extract(1) */
	Str value;        /* decoded, with its fragment; it may be relative or invalid */
	const Url *base;  /* what it is relative to */
	Str text;         /* of an anchor, under WANT_TEXT: its words, with single spaces between */
	bool action;      /* under WANT_ACTIONS: it is nofollow, and its query names an action */
	bool logout;      /* under WANT_LOGOUTS: the anchor's text, title or label logs out */
	bool is_use;      /* it is the href of SVG's use element */
	bool in_template; /* it is an anchor in a template element */
	bool moves;       /* it is a refresh that does the job of a redirect */

	/* Under WANT_SOURCE: the piece of the document's text that spells it, and how it does. */
	Str source;     /* `p` is NULL if no piece does, as for a header */
	bool in_css;    /* it has the escapes of CSS */
	bool in_script; /* or those of a JavaScript string */
	size_t escaped; /* and, over those, that many layers of character references */
} Mention;

/* The caller sets all but the last two. */
typedef struct {
	const Document *document;
	Str type, headers;
	const Url *url;
	Url *base;       /* gets the document's base URL, even if nothing is wanted */
	unsigned wanted; /* of Wanted */
	/* Returns whether to go on. */
	bool (*visit)(void *context, const Mention *mention);
	void *context;
	bool nofollow;  /* the response said so, and so no links were reported */
	bool long_base; /* a base URL was longer than URL_LIMIT, which ended the scan */
} Scan;

void scan_run(Scan *scan);

/* Whether the scanner reads the tags of such a response. */
static inline bool scan_reads_tags(const Document *document, Str type)
{
	return document_is_html(document) || str_eq(type, S("image/svg+xml"));
}

#endif
