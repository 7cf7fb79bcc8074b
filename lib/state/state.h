/*
 * libstate: a swim database and one run in it. This header opens it; frontier/, lease/, mark/ and
 * read/ do the work. Only read/rows.h leaves a transaction open. After a function has failed on
 * the database itself, the State is good only for closing.
 */
#ifndef SWIM_STATE_H
#define SWIM_STATE_H

#include "base/options.h"

typedef struct State State;

/* Work that is due within this time is waited for. */
#define SOON clock_scaled(MINUTE)

/* The signal that tells a pipeline's process that the database has changed. Others ignore it. */
#define LEASE_SIGNAL SIGURG

typedef enum { PENDING, RUNNING, DONE, FAILED, SKIPPED, STATE_COUNT } UrlState;
extern const char *const state_names[STATE_COUNT];
/* Takes one of those names. */
UrlState state_named(Str name);

typedef enum {
	STATE_READ,   /* the database and the run must exist; the file may be read-only */
	STATE_PEEK,   /* as STATE_READ, but nothing at all is written */
	STATE_WRITE,  /* both must exist */
	STATE_CREATE, /* the database and its folder are made if need be */
} OpenMode;

/* Opens what --db and --run name. Returns NULL for a file that is not ours, leaving it as it is. */
State *state_open(const Options *options, OpenMode access);
void state_close(State *state);

const char *state_path(const Options *options);
const char *state_run_name(const Options *options);

/* Adds the options that the run remembers to `settings`. A secret's value is "...". */
bool state_settings(State *state, Options *settings);
/* Checks the values that state_configure would store. */
bool state_check_settings(const Options *given);
/* Applies `given`, and its --forget, to `settings` as state_configure does to the run's. */
void state_merge_settings(Options *settings, const Options *given);
/* Creates the run if need be, stores what it should remember, and applies that to the queue. */
bool state_configure(State *state, const Options *given);

#endif
