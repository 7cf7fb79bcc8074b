#include "query/rendered.h"

#include "query/cursor.h"

bool rows_have_rendered(Rows *rows)
{
	return db_int(
		&rows->state->db,
		"SELECT 1 FROM request CROSS JOIN response ON response.id = request.response "
		"WHERE +request.run = ? AND instr('&' || response.meta, '&rendered=') LIMIT 1",
		Int(rows->run));
}
