#include "swim/external.h"

#include "common/cli.h"
#include "common/stop.h"
#include "frontier/redo.h"
#include "http/symptom.h"
#include "query/rows.h"

#include <poll.h>

#define PAUSE (8 * SECOND)

/* A 429 is unchecked as it is, and asking again would only add to the host's load. */
static bool met_outage(const Row *row)
{
	Symptom symptom = symptom_of(MAX(row->status, 0), row->reason, S(""));
	return row->checking && str_eq(row->state, S("failed")) && symptom_of_outage(symptom) &&
	       symptom != TOO_MANY && !str_eq(row->reason, S("host-down"));
}

bool external_retry(State *state, const Options *options, Millis began)
{
	if (!opt_has(options, OPT_CHECK_EXTERNAL) || opt_int(options, OPT_TRIES) == 1)
		return false;
	ARRAY(int64_t) failed = {0};
	Millis due = 0;
	Rows *rows = rows_open(state, &(Options){0});
	for (const Row *row; (row = rows_next(rows));) {
		if (row->updated >= began && met_outage(row)) {
			PUSH(failed, row->id);
			due = MAX(due, row->updated + clock_scaled(PAUSE));
		}
	}
	int64_t queued = 0;
	must(rows_close(rows) && (!failed.n || redo_requests(state, failed.at, failed.n, &queued)));
	free(failed.at);
	if (!queued)
		return false;
	report("trying %lld external URL%s again, in case the host was down for a moment",
	       (long long)queued, queued == 1 ? "" : "s");
	/* A signal ends the wait. */
	if (!stop_asked())
		poll(NULL, 0, (int)MIN(MAX(due - clock_now(), 0), PAUSE));
	return true;
}
