#include "next/take.h"

#include "fetch/robots/robots.h"
#include "http/status.h"
#include "next/host_record.h"
#include "next/job_record.h"
#include "next/probe.h"
#include "record/meta.h"
#include "state/request.h"

typedef struct {
	SiteHealth health;
	const Site *site;
	Leased *out;
	int64_t taken;
	bool waits;  /* for other jobs, before it gets more */
	bool asking; /* a job or a probe is among them */
} Taker;

typedef ARRAY(Event) Events;

/* The first job of a site that has none out takes its host, and goes with what is known of it. */
static void lease(Taker *taker, int64_t request)
{
	State *state = taker->health.state;
	if (!taker->taken++ && !taker->site->running) {
		db_run(&state->db, "UPDATE host SET pipeline = ?2 WHERE id = ?1",
		       Int(taker->site->host), Int(state->pipeline));
		host_record_add(state, taker->health.run, taker->site->id, &taker->out->jobs);
	}
	request_lease(state, request);
}

static void send_job(Taker *taker, int64_t request)
{
	lease(taker, request);
	job_record_add(taker->health.state, taker->health.run, request, &taker->out->jobs);
	taker->asking = true;
}

static bool robots_forbid(State *state, const Robots *robots, int64_t request)
{
	Url url = {0};
	sqlite3_stmt *row =
		db_query(&state->db, "SELECT url FROM request WHERE id = ?", Int(request));
	bool valid = db_row(&state->db, row) && url_parse(&url, column_str(row, 0), NULL, S(""));
	db_done(row);
	bool forbidden = valid && !robots_allow(robots, url_target(&url));
	url_free(&url);
	return forbidden;
}

/*
 * Takes pages that need no request. Under --older-than no fetcher would read robots.txt for them,
 * so a probe does that first. A page that it now forbids gets a job, which the fetcher will refuse.
 */
static void take_unchanged(Taker *taker, Ids unchanged)
{
	enum { IS_OLD, WAS_ASKED, META, ROBOTS_TEXT };
	State *state = taker->health.state;
	const Run *run = taker->health.run;
	Db *db = &state->db;
	SqlValue site = Int(taker->site->id);
	sqlite3_stmt *row = db_query(
		db,
		"SELECT expires <= ?2, robots_asked IS ?3, meta, text FROM site JOIN robots USING (origin) WHERE id = ?1 AND ?4",
		site, Int(state->now), Int(run->pass),
		Int(unchanged.n && run->recent && !opt_has(&run->settings, OPT_NO_ROBOTS)));
	bool known = db_row(db, row), old = known && column_int(row, IS_OLD);
	bool to_ask = old && !column_int(row, WAS_ASKED);
	Robots *robots =
		known && status_ok((int)meta_int(column_str(row, META), "robots", 0))
			? robots_parse(column_str(row, ROBOTS_TEXT),
				       robots_token(opt_text(&run->settings, OPT_USER_AGENT)))
			: NULL;
	db_done(row);
	taker->waits |= to_ask || (old && taker->site->running);
	if (to_ask && unchanged.n) {
		db_run(db, "UPDATE site SET robots_asked = ?2 WHERE id = ?1", site, Int(run->pass));
		lease(taker, unchanged.at[0]);
		job_record_add_probe(state, run, unchanged.at[0], 0, false, &taker->out->jobs);
	}
	for (size_t i = 0; i < unchanged.n && !to_ask && !(old && taker->site->running); i++) {
		if (robots && robots_forbid(state, robots, unchanged.at[i])) {
			send_job(taker, unchanged.at[i]);
		} else {
			lease(taker, unchanged.at[i]);
			PUSH(taker->out->unchanged, unchanged.at[i]);
		}
	}
	robots_free(robots);
}

/*
 * Of the site's best URLs, takes those that need no request, and returns the others as events. If a
 * stage has twice dropped a stored page, it is requested after all.
 */
static Events best_of(Taker *taker, int64_t count)
{
	enum {
		ID,
		PRIORITY,
		AWAITS_ANSWER,
		OUT_OF_TRIES,
		CHECKING,
		ATTEMPTS,
		REASON,
		IS_UNCHANGED,
		DEPTH,
		IS_NEW
	};
	const SiteHealth *health = &taker->health;
	Db *db = &health->state->db;
	Events best = {0};
	Ids unchanged = {0};
	sqlite3_stmt *row = db_query(
		db,
		"SELECT id, priority, awaits_answer, out_of_tries, checking, attempts, reason, old_page = ?2 AND times_lost < ?3, depth, old_page IS NULL AND NOT attempts "
		"FROM request "
		"WHERE state = 'pending' AND site = ?1 AND due = 0 "
		"ORDER BY times_lost, priority DESC, depth, old_page IS NULL, id",
		Int(health->site), Int(OLD_PAGE_UNCHANGED), Int(MOST_TIMES_LOST));
	int64_t deepest = INT64_MAX;
	while ((int64_t)(best.n + unchanged.n) < count && db_row(db, row) &&
	       column_int(row, PRIORITY) >= taker->site->priority &&
	       column_int(row, DEPTH) <= deepest) {
		if ((taker->waits = taker->site->old_only && column_int(row, IS_NEW)))
			break;
		if (taker->site->by_depth)
			deepest = column_int(row, DEPTH);
		if (column_int(row, IS_UNCHANGED)) {
			PUSH(unchanged, column_int(row, ID));
			continue;
		}
		Event due = {.kind = URL_DUE,
			     .request = column_int(row, ID),
			     .awaits_answer = column_int(row, AWAITS_ANSWER),
			     .out_of_tries = column_int(row, OUT_OF_TRIES),
			     .held = reason_is(column_str(row, REASON), WHY_SESSION),
			     .checking = column_int(row, CHECKING),
			     .symptom = symptom_of(0, column_str(row, REASON), S(""))};
		if (due.held && !health->run->expect.code)
			due.awaits_answer = 0;
		due.suspect = column_int(row, ATTEMPTS) && !due.out_of_tries && !due.held &&
			      health_suspects(health, due.request);
		PUSH(best, due);
	}
	db_done(row);
	take_unchanged(taker, unchanged);
	free(unchanged.at);
	return best;
}

/* Asks what to do, and does it. Only POSTPONE is left to the caller. */
static Action act(Taker *taker, Event due)
{
	SiteHealth *health = &taker->health;
	State *state = health->state;
	due.site_busy |= taker->asking || taker->site->running;
	due.run_busy = due.awaits_answer &&
		       counts_of(&state->counts, &state->db, health->run->id, RUNNING);
	Action action = health_note(health, due);
	if (action.move == PROBE && probe_send(health, &action, due.request, &taker->out->jobs)) {
		taker->taken++;
		taker->asking = true;
	} else if (action.move == PROBE) {
		due.cannot_probe = true;
		action = health_note(health, due);
	}
	if (action.move == SEND || action.move == SEND_ALONE)
		send_job(taker, due.request);
	if (action.move == SEND_ALONE)
		health_note_prober(health, THE_SITE, due.request);
	if (action.move == FAIL)
		request_fail_as_answered(state, health->run, due.request);
	if (action.move == FAIL_AS_HOST_DOWN)
		request_fail(state, due.request, reason_word(WHY_HOST_DOWN));
	return action;
}

/* URLs that wait for an answer come last, since a job that goes out may bring one. */
static void take_all(Taker *taker, Events best)
{
	State *state = taker->health.state;
	for (int waiting_too = 0; waiting_too <= 1; waiting_too++) {
		for (size_t i = 0; i < best.n; i++) {
			Event *due = &best.at[i];
			Event busy = *due;
			busy.site_busy = busy.run_busy = true;
			if (!due->request ||
			    (!waiting_too &&
			     health_decide(&taker->health.host, &busy).move != SEND))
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

int64_t take_jobs(State *state, const Run *run, const Site *site, int64_t count, Leased *out,
		  Millis *not_before)
{
	Taker taker = {health_load(state, run, site->id), .site = site, .out = out};
	Action action = health_note(
		&taker.health, (Event){.kind = SITE_DUE, .site_busy = site->running || count <= 0});
	if (action.move != SEND) {
		*not_before = action.due;
		int64_t any = db_int(&state->db,
				     "SELECT id FROM request WHERE state = 'pending' AND site = ?",
				     Int(site->id));
		return any && action.move == PROBE &&
		       probe_send(&taker.health, &action, any, &out->jobs);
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
			db_run(&state->db, "UPDATE request SET awaits_answer = ?2 WHERE id = ?1",
			       Int(suspect.request), Int(state->now));
	}
	if (taker.waits)
		*not_before = MAX(*not_before, state->now + SHORT_WAIT);
	free(best.at);
	return taker.taken;
}
