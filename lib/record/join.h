/* Joining an item with the parts of it that --detail read on other pages. */
#ifndef SWIM_JOIN_H
#define SWIM_JOIN_H

#include "base/buf.h"

typedef void ItemVisitor(void *context, Str name, Str meta, Str json);

/* Passes each item of the page at `url` to `visit`. False if that page cannot be had. */
typedef bool DetailReader(void *context, Str url, ItemVisitor *visit, void *visit_context);

/* Replaces `out` with the item's JSON and that of its parts. False if a detail page is lacking. */
bool item_join(Str name, Str meta, Str json, DetailReader *read, void *context, Buf *out);

#endif
