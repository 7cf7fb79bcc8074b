/* A run's passes, and finding the one that a user names. */
#ifndef SWIM_PASSES_H
#define SWIM_PASSES_H

#include "base/buf.h"
#include "state/state.h"

/* What swim-drop has left of a pass. */
typedef enum { KEPT_NOTHING, KEPT_ITEMS, KEPT_ALL } Kept;

typedef struct {
	int64_t number;
	Millis began, ended; /* `ended` is 0 if it is not finished */
	int64_t pages, items, stale, broken;
	Kept kept;
	char *loss; /* why it failed, or NULL */
} Pass;

/* Oldest first. The last is the present one. */
typedef ARRAY(Pass) Passes;

static inline bool pass_is_good(const Pass *pass)
{
	return pass->ended && !pass->loss;
}

/* "good", "failed" or "unfinished" */
const char *pass_verdict(const Pass *pass);

/* The present pass has its counts only if `counted`, since that reads all its pages. */
bool passes_read(State *state, bool counted, Passes *passes);
void passes_free(Passes *passes);

/* The pass of that number, or NULL with a cause. */
const Pass *passes_numbered(const Passes *passes, int64_t number);
/* As passes_numbered, or for a time the last good pass by then. */
const Pass *passes_named(const Passes *passes, Str when);
/* Fails, with the cause, unless that much of the pass is stored. */
bool passes_check_kept(const Passes *passes, const Pass *pass, Kept needed);
/* What rows_choose_passes takes for `at`: the number, or 0 for the present pass. */
int64_t passes_at(const Passes *passes, const Pass *pass);

#endif
