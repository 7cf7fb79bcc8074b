/* Following a URL through the redirects that a run has stored. */
#ifndef SWIM_REDIRECTS_H
#define SWIM_REDIRECTS_H

#include "query/rows.h"

/*
 * The row where a request leads, with its page; or NULL if it leads to no stored page. `data` is
 * that of a POST. Its `p` is NULL for a GET.
 */
const Row *redirects_follow(Rows *rows, Str url, Str data, StoredPage *page);

#endif
