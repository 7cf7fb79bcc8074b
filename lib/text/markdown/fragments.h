/* Tells a Relinker of a page's ids, as the writer of Markdown passes them. */
#ifndef SWIM_FRAGMENTS_H
#define SWIM_FRAGMENTS_H

#include "base/map.h"
#include "html/dom.h"
#include "text/markdown/destination.h"
#include "text/markdown/phrase.h"

/* Set the first two and zero the rest. */
typedef struct {
	const Dom *dom;
	Relinker relinker;
	uint32_t next;  /* the first node that has not been passed */
	Map ids, slugs; /* that have been used */
	Buf slug, scratch;
	Buf anchors; /* HTML for the ids that need it, which the writer takes */
} Fragments;

/* Passes the nodes before `end`. Their ids name what is written next. */
void fragments_pass(Fragments *fragments, uint32_t end);
/* Likewise where that is a heading. */
void fragments_pass_heading(Fragments *fragments, uint32_t end, const Phrase *heading);
void fragments_free(Fragments *fragments);

/* Replaces `slug` with the anchor that GitHub gives a page's next heading. Free the values of
 * `used`. */
Str heading_slug(Buf *slug, Str title, Map *used);

#endif
