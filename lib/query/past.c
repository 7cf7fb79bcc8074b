/* Turning rows back to the end of an earlier pass. */
#include "query/cursor.h"
#include "query/rows.h"
#include "state/reasons.h"

/* What a request had at the end of a pass. Its text is good until the next is read. */
typedef struct {
	int64_t response, extraction;
	int status; /* of that response, or -1 */
	bool settled, checking;
	Str failure, skipped;
} Version;

static Version version_at(Rows *rows, int64_t request, int64_t pass)
{
	Db *db = &rows->state->db;
	Version version = {.status = -1};
	if (!pass)
		return version;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT response, v.extraction, coalesce(status, -1), settled, checking, failure, skipped "
		"FROM version v LEFT JOIN response p ON p.id = response WHERE v.request = ? AND pass <= ? "
		"ORDER BY pass DESC LIMIT 1",
		Int(request), Int(pass));
	while (db_row(db, row)) {
		bool failed = column_str(row, 5).n;
		Str reason = buf_set(&rows->reason, column_str(row, failed ? 5 : 6));
		version = (Version){column_int(row, 0),      column_int(row, 1),
				    (int)column_int(row, 2), column_int(row, 3),
				    column_int(row, 4),      failed ? reason : S(""),
				    failed ? S("") : reason};
	}
	return version;
}

/* Makes the row say what it did then, as far as that is known. */
static void turn_back(Rows *rows, Row *row, Version version)
{
	row->response = version.response;
	row->status = version.failure.n && !reason_has(version.failure, WITHHELD)
			      ? reason_status(version.failure)
			      : version.status;
	row->failing = version.failure.n;
	row->checking = version.response || row->failing ? version.checking : row->checking;
	row->unprocessed = S("");
	bool skipped = !row->failing && (version.skipped.n || !version.response);
	row->state = skipped                              ? S("skipped")
		     : row->failing || row->status >= 400 ? S("failed")
							  : S("done");
	if (!row->failing && !version.skipped.n) {
		buf_set(&rows->reason, skipped ? reason_word(WHY_UNLINKED) : S(""));
		if (!skipped && row->status >= 400)
			buf_printf(&rows->reason, "http-%d", row->status);
	}
	row->reason = buf_str(&rows->reason);
}

void past_add_versions(Rows *rows, Row *row)
{
	Version earlier = version_at(rows, row->id, rows->since);
	row->was_failing = earlier.failure.n;
	row->earlier.response = earlier.response;
	row->earlier.extraction = earlier.extraction;
	row->own.extraction = -1;
	if (rows->at) {
		Version own = version_at(rows, row->id, rows->at);
		turn_back(rows, row, own);
		row->own.extraction = own.extraction;
	}
	row->own.response = row->response;
	/* What the fetcher refused, as for robots.txt, has a response with no status. */
	row->gone = earlier.settled && str_eq(row->state, S("skipped")) &&
		    (!row->response || (!row->status && row->response != earlier.response));
	if (rows->previous)
		turn_back(rows, row, rows->at ? version_at(rows, row->id, rows->since) : earlier);
}

void rows_choose_passes(Rows *rows, int64_t at, int64_t since)
{
	rows->at = at;
	rows->since = since;
}

Rows *rows_open_like(State *state, const Rows *like)
{
	Rows *rows = rows_open(state, &(Options){0});
	if (rows)
		rows_choose_passes(rows, like->at, like->since);
	return rows;
}

void rows_use_previous(Rows *rows, bool previous)
{
	rows->previous = previous;
}

Ids rows_changed(Rows *rows, int64_t after, int64_t last)
{
	Db *db = &rows->state->db;
	return db_ids(db, db_query(db, "SELECT request FROM version WHERE pass > ? AND pass <= ?",
				   Int(after), Int(last)));
}

bool rows_step_back(Rows *rows, Row *row, int64_t *pass)
{
	Db *db = &rows->state->db;
	*pass = db_int(
		db,
		"SELECT previous FROM pass WHERE run = ?1 AND previous < number AND number = "
		"(SELECT max(pass) FROM version WHERE request = ?2 AND pass <= ?3)",
		Int(rows->run), Int(row->id), Int(*pass ? *pass : rows->since));
	sqlite3_stmt *version = db_query(
		db,
		"SELECT response, extraction FROM version WHERE request = ? AND pass <= ? ORDER BY pass DESC",
		Int(row->id), Int(*pass));
	bool found = db_row(db, version);
	if (found) {
		row->earlier.response = column_int(version, 0);
		row->earlier.extraction = column_int(version, 1);
	}
	db_done(version);
	return found;
}
