#include "query/results.h"

#include "record/meta.h"
#include "state/run.h"

#define PAGES "FROM request r CROSS JOIN response p ON p.id = r.response "

bool state_visit_notes(State *state, void (*visit)(void *context, Str meta), void *context)
{
	state_begin(state, false);
	const Run *run = run_current(state);
	sqlite3_stmt *row =
		!run ? NULL
		     : db_query(
			       &state->db,
			       OF_PASS(run, "SELECT p.meta " PAGES "WHERE",
				       "AND (instr(p.meta, 'matched=') OR instr(p.meta, 'note=') OR instr(p.meta, 'rendered='))"),
			       Int(run->id));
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
