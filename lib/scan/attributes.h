/* Which attributes of a tag hold URLs, and of what kind. */
#ifndef SWIM_ATTRIBUTES_H
#define SWIM_ATTRIBUTES_H

#include "html/tokenizer.h"

/* What a caller wants of the link scanner. The first three and WANT_METADATA are also kinds of URL.
 */
typedef enum {
	WANT_LINKS = 1 << 0,    /* where a reader can go, unless the page says nofollow */
	WANT_ASSETS = 1 << 1,   /* what a browser loads to show the page */
	WANT_OTHERS = 1 << 2,   /* what no crawl follows, such as a form's action or the base */
	WANT_NOFOLLOW = 1 << 3, /* links even if the page says nofollow */
	WANT_TEXT = 1 << 4,     /* the text of anchors */
	WANT_SOURCE = 1 << 5,   /* where each URL stands */
	WANT_LOGOUTS = 1 << 6,  /* anchors that log out are reported as such, and before the rest */
	WANT_TARGETS = 1 << 7,  /* of anchors in a row to one page, only the first */
	WANT_FRAMES = 1 << 8,   /* frames count as assets, and not as links */
	WANT_METADATA =
		1 << 9, /* what is for other programs: canonical URLs, social images, icons */
	WANT_ACTIONS = 1 << 10, /* anchors that would change something are reported as such */
} Wanted;

/* How a value is read. From AS_SHEET on, it has no character references. */
typedef enum {
	AS_URL,
	AS_REFRESH,
	AS_SRCSET,
	AS_STYLE,
	AS_DOCUMENT,
	AS_SHEET,
	AS_MODULE,
	AS_IMPORT_MAP,
	AS_MANIFEST
} Reading;

/* A piece of source with URLs in it. */
typedef struct {
	Str source;
	const char *rel;
	Reading reading;
	Wanted kind;
	Str content; /* of an anchor: what follows its tag, up to the next anchor */
	bool may_log_out, logout;
	bool in_template, moves, action; /* as in a Mention */
	bool is_use;                     /* the href of SVG's use element */
} Value;

/* Empty when zeroed. The owner frees `list.at` and `scratch`. */
typedef struct {
	ARRAY(Value) list;
	Buf scratch;
} Values;

/* Marks each element that may have such attributes, so that the others cost no call. */
void attributes_mark_holders(bool marks[ELEMENT_COUNT], unsigned wanted);
/* Whether a tag may have assets whatever its element: it is of SVG, or seems to have a style. */
static inline bool attributes_may_style(const Token *tag)
{
	for (size_t i = 0; i < tag->attributes.n; i++) {
		Str name = tag->attributes.at[i].name;
		if (name.n == S("style").n && ascii_lower(name.p[0]) == 's')
			return true;
	}
	return tag->foreign;
}

/* Adds the attributes of a start tag that hold URLs of the wanted kinds. */
void attributes_collect(Values *values, const Token *tag, unsigned wanted);
/* An attribute's value, decoded and trimmed. It is valid until the next call. */
Str attributes_value(Values *values, const Token *tag, Str name);

/* The kind of a link element or header with that rel and type. Sets the rel that swim gives it. */
Wanted link_kind(Str relations, Str type, unsigned wanted, const char **rel);

#endif
