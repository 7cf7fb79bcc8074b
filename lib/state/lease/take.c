#include "state/lease/take.h"

#include "state/frontier/request.h"
#include "state/lease/host_record.h"
#include "state/lease/job_record.h"
#include "state/lease/probe.h"

/* While other jobs are out, their answers may make a probe needless. */
#define LOOK_AGAIN clock_scaled(SECOND / 4)
#define OVERDUE clock_scaled(3 * SECOND)

typedef struct {
	int64_t id;
	Millis doubted;
	bool spent, checking, held, tried, unresolved;
} Candidate;

typedef ARRAY(Candidate) Candidates;

static Candidates best_of(State *state, const Run *run, const Site *site, const Health *health,
			  int64_t count)
{
	Db *db = &state->db;
	Candidates best = {0};
	bool doubts = health_matters(run), session = opt_has(&run->settings, OPT_EXPECT);
	sqlite3_stmt *row = db_query(
		db,
		"SELECT id, priority, doubted, spent, checking, reason IS 'session', attempts, reason "
		"FROM request WHERE state = 'pending' AND site = ? AND due = 0 ORDER BY missed, priority DESC, depth, id",
		Int(site->id));
	while ((int64_t)best.n < count && db_row(db, row) && column_int(row, 1) >= site->priority) {
		bool held = column_int(row, 5);
		PUSH(best,
		     (Candidate){column_int(row, 0),
				 (held ? session : doubts) ? column_int(row, 2) : 0,
				 column_int(row, 3), column_int(row, 4), held, column_int(row, 6),
				 health_doubts_resolver(health, column_str(row, 7))});
	}
	db_done(row);
	return best;
}

/* Where nothing has ever answered, there is nothing to wait for until the tries are spent. */
static bool is_blind(const Health *health)
{
	return health->site == NETWORK && !health->witness && !health->probes;
}

static bool run_is_quiet(State *state, const Run *run)
{
	counts_write(&state->counts, &state->db);
	return !db_int(&state->db, "SELECT total(n) FROM tally WHERE run = ? AND state = 'running'",
		       Int(run->id));
}

/* Sends a probe for a doubted request if nothing else will answer, or else puts it off. */
static bool probe_or_postpone(State *state, const Run *run, Health *health,
			      const Candidate *waiting, bool site_quiet, Buf *out)
{
	bool blind = is_blind(health);
	bool overdue = !blind && state->now - waiting->doubted > OVERDUE;
	bool needed = health->site > 0 ? site_quiet
				       : state->now >= health->probe_at &&
						 (overdue || run_is_quiet(state, run));
	if (needed && blind)
		health_note_silence(state, run, health);
	else if (needed && probe_send(state, run, health, waiting->id, out))
		return true;
	Millis due = MAX(health->probe_at, state->now + MAX(LOOK_AGAIN, 1));
	if (waiting->checking && health->witness && due - state->now > SOON)
		request_fail(state, waiting->id, S("host-down"));
	else
		db_run(&state->db, "UPDATE request SET due = ?2 WHERE id = ?1", Int(waiting->id),
		       Int(due));
	return false;
}

/* The health that must show a good answer before the candidate goes on. */
static Health judge_of(State *state, const Run *run, const Candidate *candidate,
		       const Health *usual)
{
	if (!candidate->doubted || !(candidate->held || candidate->unresolved))
		return *usual;
	return health_load(state, run, candidate->held ? SESSION : RESOLVER);
}

static bool must_wait(const Candidate *candidate, const Health *health)
{
	return candidate->doubted > health->answered && (candidate->spent || !is_blind(health));
}

/* The `first` job of a site that has none out takes its host, and goes with what is known of it. */
static void send_job(State *state, const Run *run, const Site *site, int64_t request, bool first,
		     Buf *out)
{
	if (first && !site->running) {
		db_run(&state->db, "UPDATE host SET pipeline = ?2 WHERE id = ?1", Int(site->host),
		       Int(state->pipeline));
		host_replay(state, run, site->id, out);
	}
	job_record_add(state, run, request, out);
	request_lease(state, request);
}

static const Candidate *first_suspect(State *state, const Run *run, const Health *health,
				      Candidates best)
{
	for (size_t i = 0; i < best.n; i++) {
		const Candidate *each = &best.at[i];
		if (each->tried && !each->spent && !each->held &&
		    health_suspects(state, run, health, each->id))
			return each;
	}
	return NULL;
}

/* Sends a probe for the suspect, or the suspect itself if that probe is the site's last answer. */
static bool take_alone(State *state, const Run *run, const Site *site, Health *health,
		       const Candidate *suspect, Buf *out)
{
	if (suspect->doubted != health->answered) {
		db_run(&state->db, "UPDATE request SET doubted = ?2 WHERE id = ?1",
		       Int(suspect->id), Int(state->now));
		return probe_send(state, run, health, suspect->id, out);
	}
	send_job(state, run, site, suspect->id, true, out);
	health->prober = suspect->id;
	health_store(state, run, health);
	return true;
}

static bool suspect_is_out(State *state, const Run *run, const Health *health)
{
	return health->prober && health_suspects(state, run, health, health->prober) &&
	       db_int(&state->db, "SELECT state = 'running' FROM request WHERE id = ?",
		      Int(health->prober));
}

static int64_t take_from_healthy(State *state, const Run *run, const Site *site, Health *health,
				 Candidates best, Buf *out)
{
	int64_t taken = 0;
	size_t waiting = 0;
	for (size_t i = 0; i < best.n; i++) {
		Candidate each = best.at[i];
		Health judge = judge_of(state, run, &each, health);
		if (must_wait(&each, &judge)) {
			best.at[waiting++] = each;
		} else if (each.spent) {
			request_fail(state, each.id, S(""));
		} else {
			send_job(state, run, site, each.id, !taken++, out);
		}
	}
	for (size_t i = 0; i < waiting; i++) {
		Health judge = judge_of(state, run, &best.at[i], health);
		taken += probe_or_postpone(state, run, &judge, &best.at[i],
					   !taken && !site->running, out);
		*health = judge.site == health->site ? judge : *health;
	}
	return taken;
}

static int64_t take_from_down(State *state, const Run *run, const Site *site, Health *health,
			      int64_t count, Buf *out)
{
	if (health->probes)
		request_give_up(state, site->id, false);
	int64_t request =
		db_int(&state->db, "SELECT id FROM request WHERE state = 'pending' AND site = ?",
		       Int(site->id));
	return request && count > 0 && !site->running &&
	       probe_send(state, run, health, request, out);
}

int64_t take_jobs(State *state, const Run *run, const Site *site, int64_t count, Buf *out,
		  Millis *not_before)
{
	Health health = health_judging(state, run, site->id);
	bool matters = health.site != NETWORK && health_matters(run);
	Millis later = MAX(health.probe_at, state->now + MAX(LOOK_AGAIN, 1));
	if (matters && health.down) {
		*not_before = later;
		return take_from_down(state, run, site, &health, count, out);
	}
	Candidates best = best_of(state, run, site, &health, count);
	const Candidate *suspect = matters ? first_suspect(state, run, &health, best) : NULL;
	int64_t taken;
	if (suspect || (matters && suspect_is_out(state, run, &health))) {
		*not_before = later;
		taken = suspect && !site->running &&
			take_alone(state, run, site, &health, suspect, out);
	} else {
		taken = take_from_healthy(state, run, site, &health, best, out);
	}
	free(best.at);
	return taken;
}
