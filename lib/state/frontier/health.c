#include "state/frontier/health.h"

#include "state/frontier/request.h"

/* The waits double from a second. The seventh is the first that is not waited out. */
#define LONGEST_WAIT (15 * MINUTE)
enum { PROBES_WAITED_FOR = 6 };
/* A URL is suspected once it has failed this many times as often as one outage can make it. */
enum { OUTAGES_FORGIVEN = 3 };

bool health_matters(const Run *run)
{
	return opt_int(&run->settings, OPT_GIVE_UP) > 0;
}

Health health_load(State *state, const Run *run, int64_t site)
{
	Health health = {.site = site};
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT witness, probes, prober, answered, down, probe_at, recovered FROM health WHERE run = ? AND site = ?",
		Int(run->id), Int(site));
	while (db_row(&state->db, row))
		health = (Health){site,
				  column_int(row, 0),
				  column_int(row, 1),
				  column_int(row, 2),
				  column_int(row, 3),
				  column_int(row, 4),
				  column_int(row, 5),
				  column_int(row, 6)};
	if (site == RESOLVER)
		health.witness =
			db_int(&state->db, "SELECT witness FROM health WHERE run = ? AND site = ?",
			       Int(run->id), Int(NETWORK));
	return health;
}

void health_store(State *state, const Run *run, const Health *health)
{
	db_run(&state->db,
	       "REPLACE INTO health (run, site, witness, probes, prober, answered, down, probe_at, recovered) "
	       "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
	       Int(run->id), Int(health->site), Id(health->witness), Int(health->probes),
	       Int(health->prober), Int(health->answered), Int(health->down), Int(health->probe_at),
	       Int(health->recovered));
}

Health health_judging(State *state, const Run *run, int64_t site)
{
	Health own = health_load(state, run, site);
	return own.witness ? own : health_load(state, run, NETWORK);
}

bool health_doubts_resolver(const Health *judging, Str error)
{
	return judging->site == NETWORK && judging->witness && str_eq(error, S("dns"));
}

/* Calls `act` on the site. The network and the resolver stand for those with work and no witness.
 */
static void each_site(State *state, const Run *run, int64_t site,
		      void (*act)(State *state, int64_t site))
{
	if (site > 0)
		act(state, site);
	if (site != NETWORK && site != RESOLVER)
		return;
	ARRAY(int64_t) sites = {0};
	counts_write(&state->counts, &state->db);
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT id FROM site WHERE run = ?1 AND (pending OR running) AND NOT EXISTS "
		"(SELECT 1 FROM health WHERE run = ?1 AND site = site.id AND witness)",
		Int(run->id));
	while (db_row(&state->db, row))
		PUSH(sites, column_int(row, 0));
	for (size_t i = 0; i < sites.n; i++)
		act(state, sites.at[i]);
	free(sites.at);
}

/* Makes its URLs due with all their tries, and has the fetcher forget how it failed. */
static void start_afresh(State *state, int64_t site)
{
	request_forgive(state, site);
	db_run(&state->db, "UPDATE site SET failures = -1, ready = min(ready, ?2) WHERE id = ?1",
	       Int(site), Int(state->now));
}

static void end_outage(State *state, const Run *run, Health *health)
{
	if (health->probes) {
		each_site(state, run, health->site, start_afresh);
		health->recovered = state->now;
	} else {
		db_run(&state->db, "UPDATE site SET ready = min(ready, ?2) WHERE id = ?1",
		       Int(health->site), Int(state->now));
	}
	health->down = health->probes = health->probe_at = 0;
}

void health_note_answer(State *state, const Run *run, int64_t site, Millis leased, int64_t witness,
			bool better)
{
	Health health = health_load(state, run, site);
	bool first = witness && !health.witness;
	if (!first && leased <= health.answered && (!health.down || leased < health.down))
		return;
	/* Until now, nothing could tell a site's fault from ours. */
	if (first && site == NETWORK && health_matters(run))
		request_retry_failed(state, run);
	if (health.down && (first || leased >= health.down))
		end_outage(state, run, &health);
	health.answered = MAX(health.answered, leased);
	health.witness = first || (better && witness) ? witness : health.witness;
	health_store(state, run, &health);
}

void health_note_failed_probe(State *state, const Run *run, Health *health)
{
	if (!health->probes || (health->site == NETWORK && !health->witness))
		each_site(state, run, health->site, request_forgive);
	health->down = health->down ? health->down : state->now;
	health->probe_at =
		state->now + clock_scaled(MIN(SECOND << MIN(health->probes, 20), LONGEST_WAIT));
	health->probes++;
	/* While nothing answers, the fault is ours, and no host is given up for it. */
	if (health->site > 0 && state->now - health->down >= opt_int(&run->settings, OPT_GIVE_UP) &&
	    !health_load(state, run, NETWORK).probes) {
		request_give_up(state, health->site, true);
		health->probes = 1; /* a URL that is found later gets one probe, at once */
		health->probe_at = state->now;
	}
	health_store(state, run, health);
}

bool health_suspects(State *state, const Run *run, const Health *health, int64_t request)
{
	if (health->site <= 0 || health->recovered < state->now - DAY)
		return false;
	/* A 429 is about the rate, whichever page gets it. */
	return db_int(
		&state->db,
		"SELECT (SELECT count(*) FROM response WHERE request = ?1 AND NOT settled AND "
		"status NOT IN (304, 429) AND fetched > ?2) >= ?4 * (coalesce(max_tries, ?3) + 1) "
		"FROM request WHERE id = ?1",
		Int(request), Int(state->now - DAY), Int(opt_int(&run->settings, OPT_TRIES)),
		Int(OUTAGES_FORGIVEN));
}

void health_note_silence(State *state, const Run *run, Health *network)
{
	network->probes = PROBES_WAITED_FOR;
	health_note_failed_probe(state, run, network);
}

void health_drop_held(State *state)
{
	db_run(&state->db,
	       "UPDATE request SET doubted = NULL WHERE id IN (SELECT request FROM held) AND reason = 'session'");
	db_run(&state->db, "DELETE FROM held");
}

static void probe_at_once(State *state, const Run *run, int64_t site)
{
	Health health = health_load(state, run, site);
	each_site(state, run, site, start_afresh);
	health.probes = MIN(health.probes, 1);
	health.probe_at = 0;
	if (site == NETWORK && !health.witness) /* with nothing to probe, the URLs are tried */
		health.probes = 0;
	health_store(state, run, &health);
}

void health_probe_at_once(State *state, const Run *run)
{
	Db *db = &state->db;
	for (int64_t site = RESOLVER - 1;;) {
		sqlite3_stmt *row = db_query(
			db,
			"SELECT site FROM health WHERE run = ? AND down AND site > ? ORDER BY site",
			Int(run->id), Int(site));
		if (!db_row(db, row))
			break;
		site = column_int(row, 0);
		db_done(row);
		probe_at_once(state, run, site);
	}
	if (health_matters(run) && !health_load(state, run, NETWORK).witness)
		request_retry_failed(state, run);
	/* The user may have logged in again since. */
	health_drop_held(state);
}
