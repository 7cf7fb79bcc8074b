#include "export/history.h"

#include "common/cli.h"

/*
 * `held` has the items of the pass that is being replayed. Those with one `form` are equal. `uses`
 * says which pages read a request, as their own or for the fields of a detail page.
 */
static const char schema[] =
	"CREATE TABLE uses (used, page, PRIMARY KEY (used, page)) WITHOUT ROWID;"
	"CREATE TABLE outdated (page INTEGER PRIMARY KEY);"
	"CREATE TABLE touched (key PRIMARY KEY) WITHOUT ROWID;"
	"CREATE TABLE held (page, key, form, name, json, url, data);"
	"CREATE INDEX held_page ON held (page);"
	"CREATE INDEX held_key ON held (key, page);"
	"CREATE TABLE change (name, json, url, data, kind, time, key, form);"
	"CREATE TABLE latest (key PRIMARY KEY, change) WITHOUT ROWID;"
	"PRAGMA cache_size = -48000";

static void hold(void *context, const PageItem *item)
{
	History *history = context;
	Str key = field_list_key(history->key, item);
	history->keyless += !key.n;
	if (!key.n)
		return;
	history->form.n = 0;
	must(ignored_add_item(&history->nothing_ignored, field_list_pick(history->counted, item),
			      &history->form));
	db_run(&history->db, "INSERT INTO held VALUES (?, ?, ?, ?, ?, ?, ?)", Int(history->request),
	       Blob(key), Int((int64_t)str_hash(buf_str(&history->form))), Text(item->name),
	       Text(item->json), Text(item->url), item->data.p ? Blob(item->data) : Id(0));
}

static void read_again(History *history, Rows *rows, int64_t request)
{
	static const char touch[] =
		"INSERT OR IGNORE INTO touched SELECT key FROM held WHERE page = ?";
	Db *db = &history->db;
	SqlValue id = Int(history->request = request);
	db_run(db, touch, id);
	db_run(db, "DELETE FROM held WHERE page = ?", id);
	const Row *row = rows_get(rows, request);
	StoredPage page;
	if (!row || !rows_page(rows, row, &page))
		return;
	Ids used = {0};
	rows_note_reads(rows, &used);
	page_items_of(history->reader, row);
	page_items_read(history->reader, rows, &page, NULL);
	rows_note_reads(rows, NULL);
	db_run(db, touch, id);
	for (size_t i = 0; i < used.n; i++)
		db_run(db, "INSERT OR IGNORE INTO uses VALUES (?, ?)", Int(used.at[i]), id);
	free(used.at);
}

static void note_changes(Db *db, Millis time)
{
	int64_t known = db_int(db, "SELECT max(rowid) FROM change");
	db_run(db,
	       "INSERT INTO change SELECT iif(now.key IS NULL, last.name, now.name), "
	       "coalesce(now.json, last.json), coalesce(now.url, last.url), "
	       "iif(now.key IS NULL, last.data, now.data), "
	       "iif(now.key IS NULL, 'gone', iif(last.form IS NULL, 'added', 'changed')), ?, t.key, now.form "
	       "FROM touched t "
	       "LEFT JOIN held now ON now.rowid = (SELECT rowid FROM held WHERE key = t.key ORDER BY page, rowid) "
	       "LEFT JOIN change last ON last.rowid = (SELECT change FROM latest WHERE key = t.key) "
	       "WHERE now.form IS NOT last.form ORDER BY t.key",
	       Int(time));
	db_run(db, "REPLACE INTO latest SELECT key, rowid FROM change WHERE rowid > ?", Int(known));
	db_script(db, "DELETE FROM touched; DELETE FROM outdated");
}

/* Reads what has changed since pass `after`, or with 0 every page. */
static void replay_pass(History *history, Rows *rows, const Pass *pass, int64_t after)
{
	Db *db = &history->db;
	Ids changed = after ? rows_changed(rows, after, pass->number) : (Ids){0};
	for (size_t i = 0; i < changed.n; i++)
		db_run(db, "INSERT OR IGNORE INTO outdated SELECT page FROM uses WHERE used = ?",
		       Int(changed.at[i]));
	free(changed.at);
	if (!after)
		db_run(db, "INSERT INTO outdated SELECT page FROM uses WHERE used = page");
	PageItems *reader = history->reader;
	reader->count = reader->incomplete = reader->left_out = history->keyless = 0;
	sqlite3_stmt *page = db_query(db, "SELECT page FROM outdated");
	while (db_row(db, page))
		read_again(history, rows, column_int(page, 0));
	rows_pause(rows);
	note_changes(db, pass->ended ? pass->ended : clock_now());
	must(!db->failed);
}

void history_replay(History *history, Listing *listing)
{
	Db *db = &history->db;
	must(db_open_temporary(db, schema));
	history->reader->take = hold;
	history->reader->context = history;
	for (const Row *row; (row = listing_next(listing));)
		db_run(db, "INSERT OR IGNORE INTO uses VALUES (?1, ?1)", Int(row->id));
	rows_pause(listing->rows);

	Rows *rows = rows_open_like(listing->state, listing->rows);
	must(rows);
	const Passes *passes = &listing->passes;
	int64_t after = 0, dropped = 0;
	const Pass *end = listing->pass;
	if (end && end->loss)
		end = listing_previous_pass(listing, KEPT_ITEMS);
	for (const Pass *pass = passes->at; end && pass <= end; pass++) {
		bool last = pass == end;
		dropped += pass_is_good(pass) && pass->kept == KEPT_NOTHING;
		if (!last && (!pass_is_good(pass) || pass->kept == KEPT_NOTHING))
			continue;
		if (dropped && !after)
			report("the history begins at pass %lld, since swim-drop has deleted %lld before it",
			       (long long)pass->number, (long long)dropped);
		rows_choose_passes(rows, passes_at(passes, pass), 0);
		/* The present pass has no versions yet, and the last one's items are counted. */
		replay_pass(history, rows, pass, last ? 0 : after);
		after = pass->number;
	}
	must(rows_close(rows));
	history->repeats = db_int(db, "SELECT count(*) - count(DISTINCT key) FROM held");
}

void history_visit(History *history, void (*visit)(void *context, const ItemChange *change),
		   void *context)
{
	enum { NAME, JSON, URL, DATA, KIND, TIME };
	sqlite3_stmt *row = db_query(&history->db, "SELECT * FROM change ORDER BY rowid");
	while (db_row(&history->db, row)) {
		bool posted = sqlite3_column_type(row, DATA) != SQLITE_NULL;
		PageItem item = {column_str(row, NAME), column_str(row, JSON), column_str(row, URL),
				 posted ? column_str(row, DATA) : (Str){0}};
		visit(context, &(ItemChange){item, column_str(row, KIND), column_int(row, TIME)});
	}
	must(!history->db.failed);
}

void history_free(History *history)
{
	db_close(&history->db);
	ignored_free(&history->nothing_ignored);
	buf_free(&history->form);
}
