/* Following a request through the redirects that a run has stored. */
#ifndef SWIM_REDIRECTS_H
#define SWIM_REDIRECTS_H

#include "query/rows.h"

typedef struct {
	int64_t end;   /* the request that redirects no further, or the first of a loop */
	uint32_t hops; /* from the start to `end` */
	bool loops;
	bool too_long; /* far longer than a browser follows; `end` is then the start */
} RedirectChain;

/* The id of the request to which this one redirects, or 0. */
typedef int64_t RedirectStep(void *context, int64_t id);
/* Calls `step` once for each request of the chain that starts at `id`, in order. */
RedirectChain redirects_walk(int64_t id, RedirectStep *step, void *context);

/*
 * The row where the redirects of `row` end, with its page, which is zeroed if it has none. A NULL
 * row gives NULL. Unless it is NULL, `fragment` gets the last one that a Location has, with its #.
 */
const Row *redirects_end(Rows *rows, const Row *row, StoredPage *page, Buf *fragment);
/*
 * As redirects_end, from a URL; NULL if it leads to no stored page. `data` is that of a POST, and
 * its `p` is NULL for a GET.
 */
const Row *redirects_follow(Rows *rows, Str url, Str data, StoredPage *page);

#endif
