/* Adding seeds to a run. */
#ifndef SWIM_SEED_H
#define SWIM_SEED_H

#include "state/state.h"
#include "url/url.h"

typedef struct {
	Str text;  /* a URL as a person types it, or a link record */
	long line; /* for messages; 0 for an argument */
} SeedLine;

typedef struct {
	int64_t added, known, refused, with_login;
	/* Of a line: seeds of the last one, those with another handler or the like, and new seeds.
	 */
	int64_t kept, redefined, gained;
	Buf first_gained; /* a URL, which the caller frees */
} SeedCounts;

/* Whether a seed is in its run's line, the last command with --again and URLs. It is stored. */
typedef enum { NOT_IN_LINE, IN_LAST_LINE, IN_NEW_LINE } InLine;

/*
 * Adds the seeds, with the --handler, --args, --priority and data in `options`.
 * A bad one is reported and counted. Fails only when the database does.
 */
bool seed_add(State *state, const Options *options, const SeedLine *seeds, size_t count,
	      SeedCounts *counts);

/* Likewise within a transaction, and marks them IN_NEW_LINE. Each is as if it were new. */
void seed_add_to_line(State *state, const Options *options, const SeedLine *seeds, size_t count,
		      SeedCounts *counts);
/* Parses the URL of a line. */
bool seed_parse_url(Url *url, Str line);

/* Within a transaction: queues the rows that other programs have put in the seed table. */
void seed_take_inbox(State *state);

/* Whether the run has a seed on this origin, or with an empty `origin`, any seed. */
bool seed_on_origin(State *state, Str origin);
/* Appends the origins of the seeds that were typed, each with a newline. */
bool seed_list_origins(State *state, Buf *out);

#endif
