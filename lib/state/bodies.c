#include "state/bodies.h"

bool bodies_load_dictionary(State *state, int64_t id, Dictionary *dictionary)
{
	if (!id || dictionary->id == id)
		return id != 0;
	sqlite3_stmt *row =
		db_query(&state->db, "SELECT data FROM dictionary WHERE id = ?", Int(id));
	while (db_row(&state->db, row)) {
		dictionary->id = id;
		buf_set(&dictionary->text, column_str(row, 0));
	}
	return dictionary->id == id;
}

/* Reads a row of data, packed, size and dictionary. */
static Stored stored_in(State *state, sqlite3_stmt *row)
{
	bool with = bodies_load_dictionary(state, column_int(row, 3), &state->dictionary);
	return (Stored){column_str(row, 0), column_int(row, 1), (size_t)column_int(row, 2),
			with ? &state->dictionary : NULL};
}

bool bodies_read(State *state, Codec *codec, int64_t id, Str *bytes)
{
	sqlite3_stmt *row = db_query(
		&state->db, "SELECT data, codec = 'zstd', size, dictionary FROM body WHERE id = ?",
		Int(id));
	if (!db_row(&state->db, row))
		return !state->db.failed && fail("a stored body is missing");
	Stored stored = stored_in(state, row);
	bool ok = body_unpack(codec, stored, bytes);
	if (!stored.packed)
		*bytes = buf_set(&codec->scratch, *bytes);
	db_done(row);
	return ok;
}

/* The row that holds these same bytes, or 0. The hash only says where to look. */
static int64_t find(State *state, const Body *body, SqlValue hash)
{
	Codec ours = {0}, theirs = {0};
	int64_t id = 0;
	sqlite3_stmt *row = db_query(&state->db,
				     "SELECT data, codec = 'zstd', size, dictionary, id FROM body "
				     "WHERE hash = ? AND size = ?",
				     hash, Int((int64_t)body->stored.size));
	while (!id && db_row(&state->db, row)) {
		Str a, b;
		if (column_int(row, 1) == body->stored.packed &&
		    body_unpack(&ours, body->stored, &a) &&
		    body_unpack(&theirs, stored_in(state, row), &b) && str_eq(a, b))
			id = column_int(row, 4);
	}
	db_done(row);
	codec_free(&ours);
	codec_free(&theirs);
	return id;
}

static void keep_dictionary(Db *db, const Run *run, const Dictionary *dictionary)
{
	SqlValue id = Int(dictionary->id);
	if (db_int(db, "SELECT 1 FROM dictionary WHERE id = ?", id))
		return;
	db_run(db, "INSERT INTO dictionary VALUES (?, ?)", id, Blob(buf_str(&dictionary->text)));
	db_run(db, "UPDATE run SET dictionary = ? WHERE id = ?", id, Int(run->id));
}

int64_t bodies_store(State *state, const Run *run, const Body *body)
{
	const Stored *stored = &body->stored;
	SqlValue hash = Int((int64_t)body_hash(body));
	int64_t id = find(state, body, hash);
	if (id)
		return id;
	if (stored->dictionary)
		keep_dictionary(&state->db, run, stored->dictionary);
	return db_insert(&state->db,
			 "INSERT OR FAIL INTO body (hash, size, codec, dictionary, data) "
			 "VALUES (?, ?, ?, ?, ?)",
			 hash, Int((int64_t)stored->size),
			 Text(stored->packed ? S("zstd") : S("raw")),
			 Id(stored->dictionary ? stored->dictionary->id : 0), Blob(stored->data));
}
