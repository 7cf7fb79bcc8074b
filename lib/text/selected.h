/* The parts of a page that a selector matches. */
#ifndef SWIM_SELECTED_H
#define SWIM_SELECTED_H

#include "html/document.h"
#include "select/query.h"

/*
 * Appends the matches as XHTML, each on lines of its own. One that is within another is not
 * repeated, and one that is hidden is shown. Fails if the page is too large for selectors.
 */
bool selected_write(Buf *out, const Query *query, const Document *document, Str url);

#endif
