/* A run's figures in words, as swim and swim-status give them. */
#ifndef SWIM_FIGURES_H
#define SWIM_FIGURES_H

#include "query/freshness.h"
#include "query/summary.h"

/* "12 done, 3 queued, 0 failed, 4 skipped" */
void figures_add_counts(Buf *out, const Counts *counts);
/* Says "WHAT the run 'default' in swim.db: 12 done, ..." and then `more`. */
void figures_say_run(const char *what, const Options *options, const Counts *counts,
		     const char *more);
/* "1.5 MB" */
void figures_add_bytes(Buf *out, int64_t bytes);
/* A reason, or a site's trouble, as "its robots.txt answers 503". */
void figures_add_trouble(Buf *out, Str trouble);
/* "3 URLs of https://example.org wait until 2026-12-25T17:30:00Z (http-429)" */
void figures_add_wait(Buf *out, const SiteCount *site);

/* Says what is down and since when, as "https://example.org has been down since...", a line each.
 */
void figures_add_outages(Buf *out, const Summary *summary);

/* These write to stderr if there is anything to say: that the pass failed, or what is stale. */
void figures_say_loss(const Freshness *freshness);
void figures_say_stale(const Freshness *freshness);
/* Like figures_say_loss, for a caller that has not read the freshness. */
void figures_say_if_failed(State *state);

#endif
