/* Which of a page's nodes count as its text. These set DomNode.hides and DomNode.hidden. */
#ifndef SWIM_VISIBLE_H
#define SWIM_VISIBLE_H

#include "html/dom.h"
#include "select/query.h"

/* Hides scripts and the like, and what the page hides by an attribute, but for the node `shown`. */
void visible_mark(Dom *dom, uint32_t shown);

/*
 * Some pages hide all that they have to say until a script has run. This shows an element that is
 * hidden by an attribute, and has far more text than the page shows.
 */
void visible_reveal_page(Dom *dom);

typedef ARRAY(Query) Queries;

/*
 * Empties the elements that `removed` match. Then, unless `content` is NULL, leaves only what that
 * matches, each match on lines of its own. A match within another is not repeated, and a hidden
 * one is shown. Fails if the page is too large for selectors.
 */
bool visible_select(Dom *dom, const Query *content, const Queries *removed, Str url);

#endif
