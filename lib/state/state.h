/*
 * libstate keeps a swim database: its formats, locks, runs, bodies and the states of its requests.
 * This header opens it, with one run in mind. After a function has failed on the database itself,
 * the State is good only for closing.
 */
#ifndef SWIM_STATE_H
#define SWIM_STATE_H

#include "base/options.h"

typedef struct State State;

/* The signal that tells a pipeline's process that the database has changed. Others ignore it. */
#define LEASE_SIGNAL SIGURG

typedef enum { PENDING, RUNNING, DONE, FAILED, SKIPPED, STATE_COUNT } UrlState;
extern const char *const state_names[STATE_COUNT];
/* Takes one of those names. */
UrlState state_named(Str name);

typedef enum {
	STATE_READ,   /* as STATE_WRITE, but the file may be read-only */
	STATE_PEEK,   /* as STATE_READ, but nothing at all is written */
	STATE_WRITE,  /* the database and the run must exist */
	STATE_CREATE, /* the database and its folder are made if need be */
} OpenMode;

/*
 * Opens the file that --db names, and no more: most programs call tidy_open. Returns NULL for a
 * file that is not ours, and leaves it as it is.
 */
State *state_open(const Options *options, OpenMode access);
void state_close(State *state);

const char *state_path(const Options *options);
const char *state_run_name(const Options *options);

/*
 * Where a large file, or their folder, is now. That is its stored path, unless that is gone and the
 * end of it is found beside the database, as after moving both. The result is in `out`.
 */
Str state_find_file(const State *state, Str path, Buf *out);

/* Adds the options that the run remembers to `settings`. A secret's value is "...". */
bool state_settings(State *state, Options *settings);

#endif
