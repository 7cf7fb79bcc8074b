#include "query/summary.h"

#include "frontier/tidy.h"
#include "state/run.h"
#include "state/transaction.h"

#define LATELY (10 * SECOND)

static void read_counts(State *state, SqlValue run, Counts *counts)
{
	Db *db = &state->db;
	*counts = (Counts){.bytes = db_int(db, "SELECT bytes FROM run WHERE id = ?", run),
			   .attempts = db_int(db, "SELECT attempts FROM run WHERE id = ?", run),
			   .pass = db_int(db, "SELECT pass FROM run WHERE id = ?", run)};
	sqlite3_stmt *row = db_query(db, "SELECT state, status, n FROM tally WHERE run = ?", run);
	while (db_row(db, row)) {
		UrlState each = state_named(column_str(row, 0));
		counts->urls[each] += column_int(row, 2);
		if (each == DONE && column_int(row, 1) / 100 == 2)
			counts->ok += column_int(row, 2);
	}
}

bool state_counts(State *state, Counts *counts)
{
	if (!tidy_up_if_able(state))
		return false;
	state_begin(state, false);
	read_counts(state, Int(run_id(state)), counts);
	return state_commit(state);
}

/* Finishes a query for origin, the five counts, until, reason, down, cause and trouble. */
static void read_sites(Db *db, sqlite3_stmt *row, SiteCounts *sites)
{
	while (db_row(db, row)) {
		SiteCount site = {.origin = str_dup(column_str(row, 0)),
				  .until = column_int(row, STATE_COUNT + 1),
				  .reason = str_dup(column_str(row, STATE_COUNT + 2)),
				  .down = column_int(row, STATE_COUNT + 3),
				  .cause = (Symptom)column_int(row, STATE_COUNT + 4),
				  .trouble = str_dup(column_str(row, STATE_COUNT + 5))};
		for (int i = 0; i < STATE_COUNT; i++)
			site.urls[i] = column_int(row, i + 1);
		PUSH(*sites, site);
	}
}

static double read_rate(State *state, SqlValue run)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT count(*), min(fetched) FROM (SELECT request, fetched FROM response "
		"ORDER BY id DESC LIMIT 4000) CROSS JOIN request r ON r.id = request "
		"WHERE run = ? AND fetched > ?",
		run, Int(state->now - LATELY));
	double rate = 0;
	while (db_row(db, row))
		if (column_int(row, 0) > 1)
			rate = (double)(column_int(row, 0) * SECOND) /
			       (double)MAX(state->now - column_int(row, 1), 1);
	return rate;
}

bool state_summary(State *state, int64_t sites, Summary *summary)
{
	Db *db = &state->db;
	*summary = (Summary){0};
	if (!tidy_up_if_able(state))
		return false;
	state_begin(state, false);
	SqlValue run = Int(run_id(state));
	read_counts(state, run, &summary->counts);
	summary->rate = read_rate(state, run);
	summary->unprocessed = db_int(
		db, "SELECT count(*) FROM request WHERE run = ? AND unprocessed IS NOT NULL", run);
	summary->untried =
		db_int(db,
		       "SELECT count(*) FROM request WHERE run = ? AND unprocessed IS NOT NULL "
		       "AND unprocessed IN ('drain', 'new-handler', 'new-rules')",
		       run);

	sqlite3_stmt *row = db_query(db,
				     "SELECT status, sum(n) FROM tally "
				     "WHERE run = ? AND status >= 0 AND n GROUP BY status",
				     run);
	while (db_row(db, row))
		PUSH(summary->statuses, (StatusCount){(int)column_int(row, 0), column_int(row, 1)});
	row = db_query(
		db,
		"SELECT origin, pending, running, done, failed, skipped, 0, '', 0, 0, '' FROM site "
		"WHERE run = ? AND pending + running + done + failed "
		"ORDER BY pending + running + done + failed DESC LIMIT ?",
		run, Int(sites));
	read_sites(db, row, &summary->sites);
	row = db_query(
		db,
		"SELECT origin, pending, running, done, failed, skipped, max(ready, host.due) AS until, "
		"coalesce((SELECT reason FROM request WHERE state = 'pending' AND site = site.id "
		"ORDER BY due DESC), 'rest'), 0, 0, trouble FROM site JOIN host ON host.id = site.host WHERE run = ?1 "
		"AND pending AND site.id IN (SELECT id FROM site WHERE run = ?1 AND ready > ?3 UNION ALL "
		"SELECT site.id FROM host CROSS JOIN site ON site.host = host.id WHERE due > ?3) "
		"ORDER BY until LIMIT ?2",
		run, Int(sites), Int(state->now + SECOND));
	read_sites(db, row, &summary->waiting);
	row = db_query(
		db,
		"SELECT origin, pending, running, done, failed, skipped, 0, '', down, cause, trouble FROM health "
		"JOIN site ON site.id = health.site WHERE health.run = ? AND down AND (confirmed OR witness IS NULL) "
		"AND pending + running + failed ORDER BY down LIMIT ?",
		run, Int(sites));
	read_sites(db, row, &summary->down);
	summary->network_down = db_int(
		db,
		"SELECT min(down) FROM health WHERE run = ? AND down AND subject IN ('network', 'resolver')",
		run);
	summary->any_answer = db_int(
		db,
		"SELECT max(witness) FROM health WHERE run = ? AND site = 0 AND subject = 'network'",
		run);
	return state_commit(state);
}

static void free_sites(SiteCounts *sites)
{
	for (size_t i = 0; i < sites->n; i++) {
		free(sites->at[i].origin);
		free(sites->at[i].reason);
		free(sites->at[i].trouble);
	}
	free(sites->at);
}

void summary_free(Summary *summary)
{
	free(summary->statuses.at);
	free_sites(&summary->sites);
	free_sites(&summary->waiting);
	free_sites(&summary->down);
}
