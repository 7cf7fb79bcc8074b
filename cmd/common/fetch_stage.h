/* The loop of swim-fetch and swim-render: stdin or the operands to the fetcher, and its records to
 * stdout. */
#ifndef SWIM_FETCH_STAGE_H
#define SWIM_FETCH_STAGE_H

#include "fetch/fetcher.h"

#include <poll.h>

/* With this many bytes unwritten the reader is behind, and no more input is taken. */
enum { OUTPUT_BACKLOG = 512 << 10 };

/* Stands between the fetcher and stdout. None of its functions may block. */
typedef struct {
	/* The fetcher prints here. `step` empties it, and appends to `out` now or later. */
	Buf *fetched;
	void (*step)(Fetcher *fetcher, Buf *out);
	/* Is given each bare URL with its password, which the page record will lack. */
	void (*note_url)(const Url *url);
	/* What to wait for before the next step, and for how long at most. */
	struct pollfd (*poll_for)(void);
	Micros (*timeout)(void);
	bool (*is_idle)(void);
	/* Starts nothing more. */
	void (*stop)(void);
	/* How many bare URLs have no page because of `stop`. */
	size_t (*left)(void);
} PageFilter;

/* Runs to the end of the input or to a stop, and returns the exit status. `filter` may be NULL. */
int fetch_stage_run(const Options *options, const PageFilter *filter);

#endif
