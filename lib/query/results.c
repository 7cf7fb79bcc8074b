#include "query/results.h"

#include "record/meta.h"
#include "state/run.h"

bool state_visit_notes(State *state, void (*visit)(void *context, Str meta), void *context)
{
	state_begin(state, false);
	sqlite3_stmt *row =
		db_query(&state->db,
			 "SELECT p.meta FROM response p CROSS JOIN request r ON r.id = p.request "
			 "WHERE (instr(p.meta, 'matched=') OR instr(p.meta, 'note=') "
			 "OR instr(p.meta, 'rendered=')) "
			 "AND r.response = p.id AND +r.run = ?",
			 Int(run_id(state)));
	while (db_row(&state->db, row))
		visit(context, column_str(row, 0));
	return state_commit(state);
}

bool state_visit_item_names(State *state, void (*visit)(void *context, Str name), void *context)
{
	state_begin(state, false);
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT item.name, item.meta FROM request r CROSS JOIN response p ON p.id = r.response "
		"CROSS JOIN item ON item.extraction = p.extraction "
		"WHERE EXISTS (SELECT 1 FROM item) AND +r.run = ?",
		Int(run_id(state)));
	while (db_row(&state->db, row))
		if (!meta_has(column_str(row, 1), "part"))
			visit(context, column_str(row, 0));
	return state_commit(state);
}
