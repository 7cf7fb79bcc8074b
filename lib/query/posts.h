/* What a listing needs to tell the requests of one URL apart. */
#ifndef SWIM_POSTS_H
#define SWIM_POSTS_H

#include "query/rows.h"

/* Whether any request of the run is a POST. */
bool rows_have_posts(Rows *rows);

/* As rows_links. Of the target, only `url`, `method` and `data` are set. */
typedef void TargetVisitor(void *context, const Row *target, Str rel);
void rows_targets(Rows *rows, const StoredPage *page, TargetVisitor *visit, void *context);

#endif
