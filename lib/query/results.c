#include "query/results.h"

#include "record/meta.h"
#include "state/run.h"

#define PAGES "FROM request r CROSS JOIN response p ON p.id = r.response "
#define HAS_NOTES                                                                                  \
	"AND (instr(p.meta, 'matched=') OR instr(p.meta, 'note=') OR instr(p.meta, 'rendered='))"

bool state_visit_notes(State *state, void (*visit)(void *context, Str meta), void *context)
{
	state_begin(state, false);
	const Run *run = run_current(state);
	/* In a first pass there are few other responses, and it is quicker to start from those. */
	static const char of_first[] =
		"SELECT p.meta FROM response p CROSS JOIN request r ON r.id = p.request "
		"WHERE r.response = p.id AND +r.run = ? " HAS_NOTES;
	static const char of_later[] =
		"SELECT p.meta " PAGES "WHERE r.run = ? AND r.live " HAS_NOTES;
	sqlite3_stmt *row =
		!run ? NULL
		     : db_query(&state->db, run->pass > 1 ? of_later : of_first, Int(run->id));
	while (row && db_row(&state->db, row))
		visit(context, column_str(row, 0));
	return state_commit(state);
}

bool state_visit_item_names(State *state, void (*visit)(void *context, Str name), void *context)
{
	state_begin(state, false);
	const Run *run = run_current(state);
	sqlite3_stmt *row =
		!run ? NULL
		     : db_query(&state->db,
				OF_PASS(run,
					"SELECT item.name, item.meta " PAGES
					"CROSS JOIN item ON item.extraction = p.extraction WHERE",
					"AND EXISTS (SELECT 1 FROM item)"),
				Int(run->id));
	while (row && db_row(&state->db, row))
		if (!meta_has(column_str(row, 1), "part"))
			visit(context, column_str(row, 0));
	return state_commit(state);
}
