/* Rewrites a page, style sheet or script for a mirror, at the places that the link scanner reports.
 */
#ifndef SWIM_REWRITE_H
#define SWIM_REWRITE_H

#include "export/mirror/edits.h"
#include "export/mirror/sprites.h"
#include "html/document.h"
#include "url/url.h"

/* Set the first three and the callback of `sprites`, and zero the rest. Call rewriter_free. */
typedef struct {
	/*
	 * Appends the relative URL of the target's copy, or returns false if there is none. It may
	 * then change `target`, and `fragment`, which is empty or starts with #.
	 */
	bool (*locate)(void *context, Url *target, Str *fragment, Buf *href);
	/* Likewise for a folder of modules, which an import map names. */
	bool (*locate_folder)(void *context, const Url *target, Buf *href);
	void *context;
	Sprites sprites;
	int64_t routed; /* pages that lost their scripts: see offline_has_router */
	Document document;
	Edits edits;
	Url url, base, target;
	Buf href, escaped, out;
} Rewriter;

/* A response, with its fields unescaped. */
typedef struct {
	Str url, meta, type, headers, body;
} Original;

/* The body of the copy, which is valid until the next call. */
Str rewrite_page(Rewriter *rewriter, const Original *page);
void rewriter_free(Rewriter *rewriter);

#endif
