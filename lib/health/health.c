#include "health/health.h"

#include "state/request.h"

/* A URL is a suspect once it has failed this many times as often as one outage can make it. */
enum { OUTAGES_FORGIVEN = 3 };

static const char *const subject_names[SUBJECT_COUNT] = {"site", "network", "resolver", "session"};

static Subject subject_named(Str name)
{
	Subject subject = THE_SITE;
	while (subject < THE_SESSION && !str_eq(name, str_of(subject_names[subject])))
		subject++;
	return subject;
}

SiteHealth health_load(State *state, const Run *run, int64_t site)
{
	SiteHealth health = {state, run, site, {.give_up = opt_int(&run->settings, OPT_GIVE_UP)}};
	/* A nightly job has its own way with a site that is down: see pass_leave_waiting_sites. */
	if (run->judged && run->previous && !opt_has(&run->settings, OPT_GIVE_UP))
		health.host.give_up = INT64_MAX;
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT subject, witness, answered, down, confirmed, probes, probe_at, prober, recovered, cause, retries_cured, cured_at "
		"FROM health WHERE run = ? AND site IN (0, ?)",
		Int(run->id), Int(site));
	while (db_row(&state->db, row))
		health.host.of[subject_named(column_str(row, 0))] = (Health){
			column_int(row, 1),  column_int(row, 2), column_int(row, 3),
			column_int(row, 4),  column_int(row, 5), column_int(row, 6),
			column_int(row, 7),  column_int(row, 8), (Symptom)column_int(row, 9),
			column_int(row, 10), column_int(row, 11)};
	return health;
}

static bool same_health(const Health *a, const Health *b)
{
	return a->witness == b->witness && a->answered == b->answered && a->down == b->down &&
	       a->confirmed == b->confirmed && a->probes == b->probes &&
	       a->probe_at == b->probe_at && a->prober == b->prober &&
	       a->recovered == b->recovered && a->cause == b->cause &&
	       a->retries_cured == b->retries_cured;
}

static void store(const SiteHealth *health, Subject subject)
{
	const Health *row = &health->host.of[subject];
	db_run(&health->state->db,
	       "REPLACE INTO health (run, site, subject, witness, answered, down, confirmed, probes, "
	       "probe_at, prober, recovered, cause, retries_cured, cured_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
	       Int(health->run->id), Int(subject == THE_SITE ? health->site : 0),
	       Text(str_of(subject_names[subject])), Id(row->witness), Int(row->answered),
	       Int(row->down), Int(row->confirmed), Int(row->probes), Int(row->probe_at),
	       Int(row->prober), Int(row->recovered), Int(row->cause), Int(row->retries_cured),
	       Int(row->cured_at));
}

static void affect_site(State *state, int64_t site, unsigned effects)
{
	if (effects & (FORGIVE | START_AFRESH))
		request_forgive(state, site);
	if (effects & (START_AFRESH | WAKE))
		db_run(&state->db,
		       "UPDATE site SET ready = min(ready, ?2), failures = iif(?3, 0, failures), start_afresh = start_afresh OR ?3 WHERE id = ?1",
		       Int(site), Int(state->now), Int((effects & START_AFRESH) != 0));
	if (effects & (GIVE_UP | GIVE_UP_CHECKED))
		request_give_up(state, site, effects & GIVE_UP);
}

/* The network and the resolver speak for the sites that have work and no witness of their own. */
static void affect_unknown_sites(State *state, const Run *run, unsigned effects)
{
	Db *db = &state->db;
	counts_write(&state->counts, db);
	Ids sites = db_ids(
		db,
		db_query(
			db,
			"SELECT id FROM site WHERE run = ?1 AND (pending OR running) AND NOT EXISTS "
			"(SELECT 1 FROM health WHERE run = ?1 AND site = site.id AND witness)",
			Int(run->id)));
	for (size_t i = 0; i < sites.n; i++)
		affect_site(state, sites.at[i], effects);
	free(sites.at);
}

Action health_note(SiteHealth *health, Event event)
{
	State *state = health->state;
	HostState before = health->host;
	event.now = state->now;
	Action action = health_decide(&before, &event);
	health->host = action.after;
	for (Subject subject = THE_SITE; subject < SUBJECT_COUNT; subject++) {
		unsigned effects = action.effects[subject];
		if (!same_health(&before.of[subject], &action.after.of[subject]))
			store(health, subject);
		if (effects & RETRY_FAILED)
			request_retry_failed(state, health->run);
		if (subject == THE_SITE)
			affect_site(state, health->site, effects);
		else if (subject != THE_SESSION && (effects & (FORGIVE | START_AFRESH)))
			affect_unknown_sites(state, health->run, effects);
	}
	return action;
}

void health_note_prober(SiteHealth *health, Subject subject, int64_t request)
{
	health->host.of[subject].prober = request;
	store(health, subject);
}

bool health_suspects(const SiteHealth *health, int64_t request)
{
	State *state = health->state;
	const Health *site = &health->host.of[THE_SITE];
	if (!health->host.give_up || !site->witness ||
	    MAX(site->recovered, health_flaps(site, state->now) ? state->now : 0) <
		    state->now - DAY)
		return false;
	return db_int(
		&state->db,
		"SELECT (SELECT count(*) FROM response WHERE request = ?1 AND NOT settled AND "
		"status NOT IN (304, 429) AND fetched > ?2) >= ?4 * (coalesce(max_tries, ?3) + 1) "
		"FROM request WHERE id = ?1",
		Int(request), Int(state->now - DAY),
		Int(opt_int(&health->run->settings, OPT_TRIES)), Int(OUTAGES_FORGIVEN));
}

void health_restart(State *state, const Run *run, EventKind kind)
{
	SiteHealth health = health_load(state, run, 0);
	for (Subject subject = THE_NETWORK; subject < SUBJECT_COUNT; subject++)
		health_note(&health, (Event){.kind = kind, .subject = subject});
	for (int64_t site = 0;
	     (site = db_int(&state->db,
			    "SELECT min(site) FROM health WHERE run = ? AND down AND site > ?",
			    Int(run->id), Int(site)));) {
		health = health_load(state, run, site);
		health_note(&health, (Event){.kind = kind, .subject = THE_SITE});
	}
}
