/* Broken links, and the pages that hold them. */
#include "state/frontier/run.h"
#include "state/read/rows.h"
#include "state/store/store.h"

static const char sql[] =
	"WITH RECURSIVE hop (source, target) AS MATERIALIZED ("
	"  SELECT source, target FROM request r CROSS JOIN edge ON source = r.id"
	"  WHERE r.run = ?1 AND r.status / 100 = 3 AND edge.rel = 'redirect'),"
	/* A redirect that reaches itself is a loop. */
	"reach (source, target) AS (SELECT * FROM hop UNION"
	"  SELECT reach.source, hop.target FROM reach JOIN hop ON hop.source = reach.target),"
	"bad (id, cause) AS MATERIALIZED ("
	"  SELECT id, iif(status, status, reason) FROM request WHERE run = ?1 AND (state = 'failed'"
	"    OR state = 'skipped' AND reason IN ('robots', 'private', 'redirects'))"
	"  UNION ALL SELECT source, 'redirects' FROM reach WHERE source = target),"
	/* Each URL that a link could give to end at a bad one. */
	"way (entry, id, cause) AS (SELECT id, id, cause FROM bad UNION"
	"  SELECT source, id, cause FROM way JOIN hop ON target = entry"
	"  WHERE source NOT IN (SELECT id FROM bad)),"
	"link (source, target) AS MATERIALIZED ("
	"  SELECT source, target FROM edge WHERE run = ?1 AND rel != 'redirect'"
	"    AND +target IN (SELECT entry FROM way)"
	"  UNION SELECT NULL, id FROM request WHERE parent IS NULL AND id IN (SELECT entry FROM way))"
	"SELECT cause, bad.url, page.url, entry.url, "
	"cause IN (429, 'robots', 'private', 'too-large') "
	"FROM link JOIN way ON way.entry = link.target JOIN request bad ON bad.id = way.id "
	"JOIN request entry ON entry.id = way.entry LEFT JOIN request page ON page.id = link.source "
	"ORDER BY 2, 3, 4";

bool state_broken(State *state, void (*visit)(void *context, const Broken *link), void *context)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(db, sql, Int(run_id(state)));
	while (db_row(db, row))
		visit(context, &(Broken){column_str(row, 0), column_str(row, 1), column_str(row, 2),
					 column_str(row, 3), column_int(row, 4)});
	return !db->failed;
}
