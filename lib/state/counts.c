#include "state/counts.h"

typedef struct StatusChange {
	int64_t run, count;
	UrlState state;
	int status;
} StatusChange;

typedef struct SiteChange {
	int64_t id, counts[STATE_COUNT];
	Millis ready; /* the earliest of the requests that became pending; 0 if none did */
	int64_t priority;
} SiteChange;

const char *const state_names[STATE_COUNT] = {"pending", "running", "done", "failed", "skipped"};

/* Their first letters differ. */
UrlState state_named(Str name)
{
	UrlState state = PENDING;
	while (state < SKIPPED && !(name.n && name.p[0] == state_names[state][0]))
		state++;
	return state;
}

static StatusChange *status_change(CountChanges *changes, StatusChange like)
{
	for (size_t i = changes->statuses.n; i-- > 0;) {
		StatusChange *each = &changes->statuses.at[i];
		if (each->run == like.run && each->state == like.state &&
		    each->status == like.status)
			return each;
	}
	PUSH(changes->statuses, like);
	return &changes->statuses.at[changes->statuses.n - 1];
}

static SiteChange *site_change(CountChanges *changes, int64_t id)
{
	Str key = {(const char *)&id, sizeof id};
	SiteChange *site = map_get(&changes->by_id, key);
	if (!site) {
		map_put(&changes->by_id, key, site = mem_new(sizeof *site));
		site->id = id;
		PUSH(changes->sites, site);
	}
	return site;
}

void counts_note(CountChanges *changes, const CountedRequest *counted, int change)
{
	UrlState state = state_named(counted->state);
	status_change(changes, (StatusChange){counted->run, 0, state, counted->status})->count +=
		change;
	SiteChange *site = site_change(changes, counted->site);
	site->counts[state] += change;
	if (state != PENDING || change < 0)
		return;
	site->priority = site->ready ? MAX(site->priority, counted->priority) : counted->priority;
	site->ready = site->ready ? MIN(site->ready, counted->ready) : counted->ready;
}

static void note_move(sqlite3_context *call, int count, sqlite3_value **values)
{
	enum { RUN, SITE, PRIORITY, DUE, UPDATED, OLD, NEW = OLD + 2 };
	(void)count;
	Millis due = sqlite3_value_int64(values[DUE]),
	       updated = sqlite3_value_int64(values[UPDATED]);
	CountedRequest counted = {.run = sqlite3_value_int64(values[RUN]),
				  .site = sqlite3_value_int64(values[SITE]),
				  .priority = sqlite3_value_int64(values[PRIORITY]),
				  .ready = MAX(due, updated)};
	for (int at = OLD; at <= NEW; at += 2) {
		counted.state = str_of((const char *)sqlite3_value_text(values[at]));
		counted.status = sqlite3_value_int(values[at + 1]);
		counts_note(sqlite3_user_data(call), &counted, at == NEW ? 1 : -1);
	}
}

bool counts_attach(CountChanges *changes, Db *db)
{
	return sqlite3_create_function(db->sqlite, "swim_moved", 9, SQLITE_UTF8 | SQLITE_INNOCUOUS,
				       changes, note_move, NULL, NULL) == SQLITE_OK ||
	       db_fail(db);
}

static void write_site(Db *db, const SiteChange *site)
{
	const int64_t *counts = site->counts;
	SqlValue id = Int(site->id);
	db_run(db,
	       "UPDATE OR FAIL site SET pending = pending + ?2, running = running + ?3, done = done + ?4, "
	       "failed = failed + ?5, skipped = skipped + ?6 WHERE id = ?1",
	       id, Int(counts[PENDING]), Int(counts[RUNNING]), Int(counts[DONE]),
	       Int(counts[FAILED]), Int(counts[SKIPPED]));
	if (site->ready)
		db_run(db,
		       "UPDATE OR FAIL site SET ready = min(coalesce(ready, ?2), ?2), "
		       "priority = iif(ready IS NULL, ?3, max(priority, ?3)) "
		       "WHERE id = ?1 AND (ready IS NULL OR ready > ?2 OR priority < ?3)",
		       id, Int(site->ready), Int(site->priority));
}

void counts_write(CountChanges *changes, Db *db)
{
	for (size_t i = 0; i < changes->statuses.n; i++) {
		const StatusChange *each = &changes->statuses.at[i];
		db_run(db,
		       "INSERT INTO tally VALUES (?1, ?2, ?3, ?4) "
		       "ON CONFLICT (run, state, status) DO UPDATE SET n = n + ?4",
		       Int(each->run), Text(str_of(state_names[each->state])), Int(each->status),
		       Int(each->count));
	}
	for (size_t i = 0; i < changes->sites.n; i++)
		write_site(db, changes->sites.at[i]);
	free(changes->statuses.at);
	free(changes->sites.at);
	map_free(&changes->by_id, free);
	*changes = (CountChanges){0};
}

int64_t counts_of(CountChanges *changes, Db *db, int64_t run, UrlState state)
{
	counts_write(changes, db);
	return db_int(db, "SELECT total(n) FROM tally WHERE run = ? AND state = ?", Int(run),
		      Text(str_of(state_names[state])));
}
