/* Joining an item with the parts of it that --detail read on other pages. */
#ifndef SWIM_DETAILS_H
#define SWIM_DETAILS_H

#include "query/rows.h"

/*
 * Replaces `out` with the item's JSON and that of its parts, and returns false if a detail page is
 * not among the stored 2xx pages. This moves the Rows, though rows_next goes on where it was.
 */
bool details_join(Rows *rows, Str name, Str meta, Str json, Buf *out);

#endif
