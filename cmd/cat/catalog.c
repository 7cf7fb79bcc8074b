#include "cat/catalog.h"

#include "common/cli.h"
#include "http/headers.h"

/*
 * record: `data` is the META of a request.
 * tie: from a record to the id in each of its WARC-Concurrent-To fields.
 * kept: the revisits and continuations, whole.
 * refers: the names by which one of those knows its original, or a segment its place.
 */
static const char schema[] =
	"CREATE TABLE record (number INTEGER PRIMARY KEY, hash, is_request, is_page, id, url, "
	"data, unsupported);"
	"CREATE TABLE tie (number, id);"
	"CREATE TABLE kept (number INTEGER PRIMARY KEY, type, fields, block, too_large);"
	"CREATE TABLE refers (name, number, PRIMARY KEY (name, number)) WITHOUT ROWID";

/*
 * Records with no ties are paired by their order among those of one URL. If it has as many requests
 * as responses, the nth goes with the nth. If not, a response takes the request just before it, or
 * else a last one just after it.
 */
static const char pairing[] =
	"CREATE INDEX by_hash ON record (hash);"
	"CREATE INDEX by_url ON record (url, id, is_request);"
	"CREATE TABLE pair AS SELECT iif(a.is_request, a.number, b.number) AS request, "
	" iif(a.is_request, b.number, a.number) AS response "
	" FROM tie CROSS JOIN record a ON a.number = tie.number CROSS JOIN record b ON b.number = "
	" (SELECT max(number) FROM record WHERE url = a.url AND id = tie.id AND "
	"  is_request = NOT a.is_request);"
	"CREATE TABLE loose AS SELECT number, url, is_request, "
	" row_number() OVER (PARTITION BY url, is_request ORDER BY number) AS nth, "
	" 2 * sum(is_request) OVER (PARTITION BY url) = count(*) OVER (PARTITION BY url) AS even, "
	" iif(lag(is_request) OVER w, lag(number) OVER w, "
	"  iif(lead(is_request) OVER w AND lead(is_request, 2, 1) OVER w, lead(number) OVER w, NULL)) "
	" AS beside FROM record WHERE (is_request OR is_page) AND "
	" number NOT IN (SELECT request FROM pair UNION SELECT response FROM pair) AND "
	" NOT (is_request AND number IN (SELECT number FROM tie)) "
	" WINDOW w AS (PARTITION BY url ORDER BY number);"
	"CREATE INDEX by_nth ON loose (url, nth) WHERE is_request;"
	"INSERT INTO pair SELECT iif(even, (SELECT number FROM loose WHERE is_request AND "
	" url = l.url AND nth = l.nth), beside), number FROM loose l WHERE NOT is_request;"
	"CREATE INDEX by_response ON pair (response)";

void catalog_open(Catalog *catalog)
{
	must(db_open_temporary(&catalog->db, schema));
}

static SqlValue hash_of(const WarcRecord *record)
{
	return Int(
		(int64_t)(str_hash(buf_str(&record->fields)) ^ str_hash(buf_str(&record->block))));
}

/* Two fields as one name, or NULL if either is missing. */
static SqlValue name_of(Buf *out, Str first, Str second)
{
	out->n = 0;
	if (first.n && second.n)
		buf_printf(out, "%.*s %.*s", FMT(first), FMT(second));
	return Text(buf_str(out));
}

static void add_name(Catalog *catalog, int64_t number, Str first, Str second)
{
	Buf name = {0};
	db_run(&catalog->db, "INSERT OR IGNORE INTO refers VALUES (?, ?)",
	       name_of(&name, first, second), Int(number));
	buf_free(&name);
}

/* WARC 1.1, 6.7: a revisit may name its original by id, by payload, or by URL and date. */
static void keep(Catalog *catalog, int64_t number, const WarcRecord *record)
{
	db_run(&catalog->db, "INSERT INTO kept VALUES (?, ?, ?, ?, ?)", Int(number),
	       Int(record->type), Blob(buf_str(&record->fields)), Blob(buf_str(&record->block)),
	       Int(record->too_large));
	if (record->type == WARC_CONTINUATION) {
		add_name(catalog, number, warc_field(record, "WARC-Segment-Origin-ID"),
			 warc_field(record, "WARC-Segment-Number"));
		return;
	}
	add_name(catalog, number, S("id"), warc_field(record, "WARC-Refers-To"));
	add_name(catalog, number, warc_url(record, "WARC-Refers-To-Target-URI"),
		 warc_field(record, "WARC-Refers-To-Date"));
	/* The digest of a 304's revisit may be that of its own, empty payload. */
	if (!str_contains(warc_field(record, "WARC-Profile"), S("server-not-modified")))
		add_name(catalog, number, S("digest"), warc_field(record, "WARC-Payload-Digest"));
}

int64_t catalog_add(Catalog *catalog, const WarcRecord *record, const ArchivedRequest *request)
{
	Db *db = &catalog->db;
	bool is_request = record->type == WARC_REQUEST;
	int64_t number = db_insert(db, "INSERT INTO record VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
				   hash_of(record), Int(is_request),
				   Int(warc_is_page(record) || record->type == WARC_REVISIT),
				   Text(warc_field(record, "WARC-Record-ID")),
				   Text(warc_url(record, "WARC-Target-URI")),
				   Text(is_request ? buf_str(&request->meta) : S("")),
				   Int(is_request && request->unsupported));
	Str id;
	for (Str rest = buf_str(&record->fields);
	     headers_next(&rest, S("WARC-Concurrent-To"), &id);)
		db_run(db, "INSERT INTO tie VALUES (?, ?)", Int(number), Text(id));
	if (record->type == WARC_REVISIT || record->type == WARC_CONTINUATION)
		keep(catalog, number, record);
	must(!db->failed);
	return number;
}

void catalog_finish(Catalog *catalog)
{
	must(db_script(&catalog->db, pairing));
}

int64_t catalog_find(Catalog *catalog, const WarcRecord *record, int64_t after)
{
	must(!catalog->db.failed);
	return db_int(&catalog->db, "SELECT min(number) FROM record WHERE hash = ? AND number > ?",
		      hash_of(record), Int(after));
}

void catalog_request(Catalog *catalog, int64_t number, ArchivedRequest *request)
{
	sqlite3_stmt *row = db_query(&catalog->db,
				     "SELECT data, unsupported FROM pair CROSS JOIN record "
				     "ON number = pair.request WHERE response = ?",
				     Int(number));
	bool found = db_row(&catalog->db, row);
	must(!catalog->db.failed);
	buf_set(&request->meta, found ? column_str(row, 0) : S(""));
	request->unsupported = found && column_int(row, 1);
	db_done(row);
}

bool catalog_has_page(Catalog *catalog, Str url)
{
	return db_int(&catalog->db, "SELECT 1 FROM record WHERE url = ? AND is_page", Text(url));
}

/* Moves the kept record that has this name to `out`, and returns its number; or 0. */
static int64_t take(Catalog *catalog, Str first, Str second, WarcRecord *out)
{
	Db *db = &catalog->db;
	Buf name = {0};
	SqlValue key = name_of(&name, first, second);
	sqlite3_stmt *row = db_query(db,
				     "SELECT number, type, fields, block, too_large FROM refers "
				     "CROSS JOIN kept USING (number) WHERE name = ?",
				     key);
	int64_t number = db_row(db, row) ? column_int(row, 0) : 0;
	if (number) {
		out->type = (WarcType)column_int(row, 1);
		buf_set(&out->fields, column_str(row, 2));
		buf_set(&out->block, column_str(row, 3));
		out->too_large = column_int(row, 4);
		db_done(row);
		db_run(db, "DELETE FROM kept WHERE number = ?", Int(number));
	}
	if (key.text.n)
		db_run(db, "DELETE FROM refers WHERE name = ? AND number <= ?", key,
		       Int(number ? number : INT64_MAX));
	buf_free(&name);
	return number;
}

/* WARC 1.1, 7: only the last segment has the total length. */
bool catalog_join_segments(Catalog *catalog, WarcRecord *record)
{
	WarcRecord segment = {0};
	Buf place = {0};
	bool found = true;
	for (int64_t n = 2; found && !warc_field(&segment, "WARC-Segment-Total-Length").n; n++) {
		place.n = 0;
		buf_add_int(&place, n);
		found = take(catalog, warc_field(record, "WARC-Record-ID"), buf_str(&place),
			     &segment) ||
			fail("its segment %lld is missing", (long long)n);
		record->too_large |=
			segment.too_large || record->block.n + segment.block.n > WARC_BLOCK_LIMIT;
		if (found && !record->too_large)
			buf_add(&record->block, buf_str(&segment.block));
	}
	warc_record_free(&segment);
	buf_free(&place);
	return found;
}

int64_t catalog_take_revisit(Catalog *catalog, const WarcRecord *record, WarcRecord *revisit)
{
	int64_t number = take(catalog, S("id"), warc_field(record, "WARC-Record-ID"), revisit);
	if (!number)
		number = take(catalog, warc_url(record, "WARC-Target-URI"),
			      warc_field(record, "WARC-Date"), revisit);
	if (!number)
		number = take(catalog, S("digest"), warc_field(record, "WARC-Payload-Digest"),
			      revisit);
	return number;
}

int64_t catalog_left(Catalog *catalog, WarcType type)
{
	return db_int(&catalog->db, "SELECT count(*) FROM kept WHERE type = ?", Int(type));
}
