/*
 * An open database, and its transactions. Elsewhere, a function that takes a Run works within a
 * transaction that its caller has begun.
 */
#ifndef SWIM_TRANSACTION_H
#define SWIM_TRANSACTION_H

#include "base/error.h"
#include "record/codec.h"
#include "state/counts.h"
#include "state/db.h"
#include "state/state.h"
#include "url/scope.h"

#include <sys/stat.h>

/* A run with its settings, which are read again when another program changes them. */
typedef struct {
	int64_t id, version;
	char *token;
	bool private; /* a seed is a private address */
	Millis headers_changed;
	/* Its present pass. tables.sql explains these. */
	int64_t pass, previous;
	Millis began, ended, recent, recent_external;
	bool judged, refetch, accepts, failed;
	Options settings;
	Scope scope;
	Pattern expect;  /* with no code unless --expect is set */
	int64_t checked; /* the transaction in which this was last known to be current */
} Run;

/*
 * A condition on a request `r`: it belongs to run ?1, and has not long been unlinked. So a pass
 * costs no more for all that earlier ones have seen.
 */
#define IN_PASS " r.run = ?1 AND r.in_pass "

/*
 * Conditions on a request `r`. The first: this pass has not found it, so it is `unreached` until
 * the pass ends, and then `unlinked` or `dropped`. The second: it has failed, and not by an answer
 * such as a 404.
 */
#define NOT_FOUND "(r.state = 'skipped' AND not_found(r.reason))"
#define NO_LASTING_ANSWER                                                                          \
	"(r.state = 'failed' AND NOT EXISTS (SELECT 1 FROM response WHERE id = r.response AND settled AND status >= 400 AND attempt = r.attempts))"

struct State {
	Db db;
	char *run_name, *real_path;
	int lock;           /* the -lock file, or -1 if nothing may be written */
	int file;           /* the database, for lock.h */
	struct stat opened; /* the database as it was found */
	bool unlocked;      /* it is read without SQLite's locks */
	Millis clock_noted; /* when this process last stored the time */
	int64_t pipeline;   /* the one that this process holds, or 0 */
	Millis lease;       /* its --lease, or 0 if none was given */
	int64_t transaction;
	Millis now;   /* when that transaction began */
	bool aborted; /* for a cause other than the database, which failure() gives */
	ARRAY(Run *) runs;
	int64_t settings_read; /* how often those of any run were */
	CountChanges counts;
	Dictionary dictionary; /* the last that a body was read with */
	Buf key, root;         /* scratch space, for a URL's key and its root */
};

static inline bool state_ok(const State *state)
{
	return !state->db.failed && !state->aborted;
}

/* Notes a cause as fail() does, and makes the transaction roll back. */
#define state_abort(state, ...) ((state)->aborted = !fail(__VA_ARGS__))

/* Aborts if the file has been deleted or moved, since all that is written would be lost. */
bool state_check_file(State *state);

void state_begin(State *state, bool writing);
/* Commits, and wakes the other pipelines if anything was written. False if it rolled back. */
bool state_commit(State *state);

#endif
