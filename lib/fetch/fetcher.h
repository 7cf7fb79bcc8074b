/*
 * The fetcher: jobs and URLs in, records out. Nothing here blocks. The caller polls fetcher_fd for
 * up to fetcher_timeout, calls fetcher_step, and writes out and empties the output.
 *
 * fetcher.c takes the input, schedule.c chooses what to start, and finish.c ends each job.
 */
#ifndef SWIM_FETCHER_H
#define SWIM_FETCHER_H

#include "base/options.h"
#include "fetch/micros.h"
#include "record/record.h"
#include "url/url.h"

typedef struct Fetcher Fetcher;

/* Records are appended to `out`, and while much is there nothing new starts. NULL: a bad option. */
Fetcher *fetcher_open(const Options *options, Buf *out);
/* Saves the cookies, and frees it. It must be idle. Fails if cookies were lost. */
bool fetcher_close(Fetcher *fetcher);

void fetcher_add_url(Fetcher *fetcher, const Url *url);
void fetcher_add_job(Fetcher *fetcher, const Record *job);
bool fetcher_add_host(Fetcher *fetcher, const Record *host);
/* Whether to read more input. */
bool fetcher_has_room(const Fetcher *fetcher);

int fetcher_fd(const Fetcher *fetcher);
/* How long the caller may sleep, or NEVER. */
Micros fetcher_timeout(const Fetcher *fetcher);
void fetcher_step(Fetcher *fetcher);
/* Whether all that it was given has ended. */
bool fetcher_is_idle(const Fetcher *fetcher);

/* Starts nothing more, and hands back every job that waits or is added later. */
void fetcher_stop(Fetcher *fetcher);
/* How many bare URLs that has left unfetched. */
size_t fetcher_left(const Fetcher *fetcher);

#endif
