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

#define SELECT_BODY "SELECT data, codec, size, dictionary, sent, id FROM body "

static Stored stored_in(State *state, sqlite3_stmt *row)
{
	bool with = bodies_load_dictionary(state, column_int(row, 3), &state->dictionary);
	return (Stored){column_str(row, 0), packing_named(column_str(row, 1)),
			(size_t)column_int(row, 2), with ? &state->dictionary : NULL,
			(Sent)column_int(row, 4)};
}

bool bodies_read(State *state, Codec *codec, int64_t id, Str *bytes, bool *as_sent)
{
	sqlite3_stmt *row = db_query(&state->db, SELECT_BODY "WHERE id = ?", Int(id));
	if (!db_row(&state->db, row))
		return !state->db.failed && fail("a stored body is missing");
	Stored stored = stored_in(state, row);
	bool ok = body_unpack(codec, stored, bytes);
	if (as_sent)
		*as_sent = stored.sent;
	if (stored.packing == RAW || (as_sent && stored.sent == SENT_AS_STORED))
		*bytes = buf_set(&codec->scratch, stored.data);
	db_done(row);
	return ok;
}

/* The row that holds these same bytes, sent in the same way; or 0. The hash only says where to
 * look. */
static int64_t find(State *state, const Body *body)
{
	Codec ours = {0}, theirs = {0};
	Stored fresh = body->stored;
	int64_t id = 0;
	sqlite3_stmt *row = db_query(
		&state->db, SELECT_BODY "WHERE hash = ? AND size = ? ORDER BY id DESC LIMIT 8",
		Int((int64_t)body->hash), Int((int64_t)fresh.size));
	while (!id && db_row(&state->db, row)) {
		Stored old = stored_in(state, row);
		Str a = fresh.data, b = old.data;
		if (old.packing == fresh.packing && old.sent == fresh.sent &&
		    (fresh.sent == SENT_AS_STORED ||
		     (body_unpack(&ours, fresh, &a) && body_unpack(&theirs, old, &b))) &&
		    str_eq(a, b))
			id = column_int(row, 5);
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
	int64_t id = find(state, body);
	if (id)
		return id;
	if (stored->dictionary)
		keep_dictionary(&state->db, run, stored->dictionary);
	return db_insert(&state->db,
			 "INSERT OR FAIL INTO body (hash, size, codec, dictionary, sent, data) "
			 "VALUES (?, ?, ?, ?, ?, ?)",
			 Int((int64_t)body->hash), Int((int64_t)stored->size),
			 Text(str_of(packing_names[stored->packing])),
			 Id(stored->dictionary ? stored->dictionary->id : 0), Id(stored->sent),
			 Blob(stored->data));
}
