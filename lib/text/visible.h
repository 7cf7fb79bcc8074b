/* Which of a page's nodes count as its text. These set DomNode.hides and DomNode.hidden. */
#ifndef SWIM_VISIBLE_H
#define SWIM_VISIBLE_H

#include "html/dom.h"
#include "select/query.h"

/* Hides scripts and the like, and what the page hides by an attribute. */
void visible_mark(Dom *dom);

/*
 * Leaves only what the selector matches, each match on lines of its own. A match within another is
 * not repeated, and a hidden one is shown. Fails if the page is too large for selectors.
 */
bool visible_keep_matches(Dom *dom, const Query *query, Str url);

#endif
