/*
 * Finding what a CSS selector matches in a Dom. Each step is taken for a whole set of elements at
 * once, so the time grows with the page times the selector's length, and no faster.
 */
#ifndef SWIM_MATCH_H
#define SWIM_MATCH_H

#include "base/map.h"
#include "html/dom.h"
#include "select/selector.h"

/* How much work the selectors may do on one page. */
enum { STEP_LIMIT = 100000000 };

/* Set `dom`, zero the rest, and call matcher_free. */
typedef struct {
	const Dom *dom;
	size_t work;
	Map sets; /* what each selector matches on the whole page, by its serial */
	Buf text;
} Matcher;

/* Appends the matches from that node, in document order. They are incomplete past STEP_LIMIT. */
void matcher_find(Matcher *matcher, const Css *css, uint32_t from, Hits *hits);
void matcher_free(Matcher *matcher);

#endif
