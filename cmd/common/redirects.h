/* Following a URL through the redirects that a run has stored. */
#ifndef SWIM_REDIRECTS_H
#define SWIM_REDIRECTS_H

#include "state/read/rows.h"

/* The row where the URL leads, with its page. NULL if it leads to no stored page. */
const Row *redirects_follow(Rows *rows, Str url, StoredPage *page);

#endif
