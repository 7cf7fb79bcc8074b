/* The version table, which keeps what each URL had at the end of each pass, if that had changed. */
#ifndef SWIM_VERSIONS_H
#define SWIM_VERSIONS_H

#include "state/transaction.h"

/* Joins to a request `r` its version `v` at the end of that pass. Its columns are NULL if none. */
#define JOIN_VERSION(pass)                                                                         \
	" LEFT JOIN version v ON v.request = r.id AND v.pass = "                                   \
	"(SELECT max(pass) FROM version WHERE request = r.id AND pass <= " pass ") "

/* Notes what has changed in the present pass, as far as it was stored by response `last`. */
void versions_record(State *state, const Run *run, int64_t last);
/* Gives one request, or with 0 each of the run, the page that it had in the last good pass. */
void versions_restore(State *state, const Run *run, int64_t request);

#endif
