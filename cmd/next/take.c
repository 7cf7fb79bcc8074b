#include "next/take.h"

#include "next/host_record.h"
#include "next/job_record.h"
#include "next/probe.h"
#include "state/request.h"

typedef struct {
	SiteHealth health;
	const Site *site;
	Buf *out;
	int64_t taken;
} Taker;

typedef ARRAY(Event) Events;

/* The site's best URLs, as events. */
static Events best_of(const Taker *taker, int64_t count)
{
	enum { ID, PRIORITY, DOUBTED, SPENT, CHECKING, ATTEMPTS, REASON };
	const SiteHealth *health = &taker->health;
	Db *db = &health->state->db;
	Events best = {0};
	sqlite3_stmt *row = db_query(
		db,
		"SELECT id, priority, doubted, spent, checking, attempts, reason FROM request "
		"WHERE state = 'pending' AND site = ? AND due = 0 ORDER BY missed, priority DESC, depth, id",
		Int(health->site));
	while ((int64_t)best.n < count && db_row(db, row) &&
	       column_int(row, PRIORITY) >= taker->site->priority) {
		Event due = {.kind = URL_DUE,
			     .request = column_int(row, ID),
			     .doubted = column_int(row, DOUBTED),
			     .spent = column_int(row, SPENT),
			     .held = str_eq(column_str(row, REASON), S("session")),
			     .checking = column_int(row, CHECKING),
			     .symptom = symptom_of(0, column_str(row, REASON))};
		if (due.held && !health->run->expect.code)
			due.doubted = 0;
		due.suspect = column_int(row, ATTEMPTS) && !due.spent && !due.held &&
			      health_suspects(health, due.request);
		PUSH(best, due);
	}
	db_done(row);
	return best;
}

/* The first job of a site that has none out takes its host, and goes with what is known of it. */
static void send_job(Taker *taker, int64_t request)
{
	State *state = taker->health.state;
	if (!taker->taken++ && !taker->site->running) {
		db_run(&state->db, "UPDATE host SET pipeline = ?2 WHERE id = ?1",
		       Int(taker->site->host), Int(state->pipeline));
		host_record_add(state, taker->health.run, taker->site->id, taker->out);
	}
	job_record_add(state, taker->health.run, request, taker->out);
	request_lease(state, request);
}

/* Asks what to do, and does it. Only POSTPONE is left to the caller. */
static Action act(Taker *taker, Event due)
{
	SiteHealth *health = &taker->health;
	State *state = health->state;
	due.site_busy |= taker->taken || taker->site->running;
	due.run_busy =
		due.doubted && counts_of(&state->counts, &state->db, health->run->id, RUNNING);
	Action action = health_note(health, due);
	if (action.move == PROBE && probe_send(health, &action, due.request, taker->out)) {
		taker->taken++;
	} else if (action.move == PROBE) {
		due.cannot_probe = true;
		action = health_note(health, due);
	}
	if (action.move == SEND || action.move == SEND_ALONE)
		send_job(taker, due.request);
	if (action.move == SEND_ALONE)
		health_note_prober(health, THE_SITE, due.request);
	if (action.move == FAIL || action.move == FAIL_AS_HOST_DOWN)
		request_fail(state, due.request, action.move == FAIL ? S("") : S("host-down"));
	return action;
}

/* URLs that wait for an answer come last, since a job that goes out may bring one. */
static void take_all(Taker *taker, Events best)
{
	State *state = taker->health.state;
	for (int doubted = 0; doubted <= 1; doubted++) {
		for (size_t i = 0; i < best.n; i++) {
			Event *due = &best.at[i];
			Event busy = *due;
			busy.site_busy = busy.run_busy = true;
			if (!due->request ||
			    (!doubted && health_decide(&taker->health.host, &busy).move != SEND))
				continue;
			Action action = act(taker, *due);
			if (action.move == POSTPONE)
				db_run(&state->db, "UPDATE request SET due = ?2 WHERE id = ?1",
				       Int(due->request), Int(action.due));
			due->request = 0;
		}
	}
}

/* The suspect that keeps the site's other URLs waiting: one that is out, or else the first due. */
static Event find_suspect(const Taker *taker, Events best)
{
	const SiteHealth *health = &taker->health;
	int64_t prober = health->host.of[THE_SITE].prober;
	if (prober && health_suspects(health, prober) && request_is_running(health->state, prober))
		return (Event){
			.kind = URL_DUE, .request = prober, .suspect = true, .site_busy = true};
	for (size_t i = 0; i < best.n; i++)
		if (best.at[i].suspect)
			return best.at[i];
	return (Event){0};
}

int64_t take_jobs(State *state, const Run *run, const Site *site, int64_t count, Buf *out,
		  Millis *not_before)
{
	Taker taker = {health_load(state, run, site->id), site, out, 0};
	Action action = health_note(
		&taker.health, (Event){.kind = SITE_DUE, .site_busy = site->running || count <= 0});
	if (action.move != SEND) {
		*not_before = action.due;
		int64_t any = db_int(&state->db,
				     "SELECT id FROM request WHERE state = 'pending' AND site = ?",
				     Int(site->id));
		return any && action.move == PROBE && probe_send(&taker.health, &action, any, out);
	}
	Events best = best_of(&taker, count);
	Event suspect = find_suspect(&taker, best);
	if (!suspect.request) {
		take_all(&taker, best);
	} else {
		action = act(&taker, suspect);
		*not_before = action.due;
		/* It may go once this very probe is answered. */
		if (action.move == PROBE)
			db_run(&state->db, "UPDATE request SET doubted = ?2 WHERE id = ?1",
			       Int(suspect.request), Int(state->now));
	}
	free(best.at);
	return taker.taken;
}
