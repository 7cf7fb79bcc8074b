#include "export/wacz.h"

#include "base/digest.h"
#include "base/json.h"
#include "common/cli.h"
#include "export/cdxj.h"
#include "state/db.h"

#include <archive.h>
#include <archive_entry.h>
#include <libdeflate.h>

#define WARC_NAME "data.warc.gz"
#define INDEX_NAME "index.cdx.gz"
enum { INDEX_BLOCK_SIZE = 256 << 10, GZIP_LEVEL = 6 };
/* ReplayWeb.page reads the whole first list before it shows anything, which is slow. */
enum { FIRST_PAGES = 1000 };

struct Wacz {
	Listing *listing;
	struct archive *zip;
	Db db;
	Buf pending;      /* bytes of the present member that the zip file does not have yet */
	const char *path; /* of that member, and its hash and size without those bytes */
	Digest hash;
	int64_t size;
	Buf resources, main_page; /* parts of the manifest */
	Buf line;
};

static void check(const Wacz *wacz, bool ok)
{
	if (!ok)
		die("cannot write the zip file: %s", archive_error_string(wacz->zip));
}

static la_ssize_t take_output(struct archive *zip, void *out, const void *bytes, size_t size)
{
	(void)zip;
	buf_add(out, (Str){bytes, size});
	return (la_ssize_t)size;
}

static void begin_member(Wacz *wacz, const char *path)
{
	struct archive_entry *entry = archive_entry_new();
	if (!entry)
		mem_exhausted();
	archive_entry_set_pathname(entry, wacz->path = path);
	archive_entry_set_mode(entry, AE_IFREG | 0644);
	archive_entry_set_mtime(entry, clock_now() / SECOND, 0);
	check(wacz, archive_write_header(wacz->zip, entry) == ARCHIVE_OK);
	archive_entry_free(entry);
	wacz->hash = digest_start(&nettle_sha256);
	wacz->size = 0;
}

static void write_pending(Wacz *wacz)
{
	Str bytes = buf_str(&wacz->pending);
	check(wacz, archive_write_data(wacz->zip, bytes.p, bytes.n) == (la_ssize_t)bytes.n);
	digest_feed(&wacz->hash, bytes);
	wacz->size += (int64_t)bytes.n;
	wacz->pending.n = 0;
}

void wacz_drain(void *context)
{
	Wacz *wacz = context;
	write_pending(wacz);
	listing_flush(wacz->listing);
}

/* Ends a member that the manifest lists. Its name there must be in lower case. */
static void end_resource(Wacz *wacz)
{
	Buf *list = &wacz->resources;
	wacz_drain(wacz);
	buf_printf(list, "%s\n{\"name\": \"", list->n ? "," : "");
	for (const char *c = strchr(wacz->path, '/') + 1; *c; c++)
		buf_addc(list, ascii_lower(*c));
	buf_printf(list, "\", \"path\": \"%s\", \"bytes\": %lld, \"hash\": \"sha256:", wacz->path,
		   (long long)wacz->size);
	digest_add_hex(list, &wacz->hash);
	buf_add(list, S("\"}"));
}

Wacz *wacz_begin(Listing *listing)
{
	Wacz *wacz = mem_new(sizeof *wacz);
	*wacz = (Wacz){.listing = listing, .zip = archive_write_new()};
	if (!wacz->zip)
		mem_exhausted();
	must(db_open_temporary(&wacz->db, "CREATE TABLE capture (line); CREATE TABLE page (line)"));
	/* Readers fetch single records by their offsets, so the zip file must not compress. */
	check(wacz, archive_write_set_format_zip(wacz->zip) == ARCHIVE_OK &&
			    archive_write_zip_set_compression_store(wacz->zip) == ARCHIVE_OK &&
			    archive_write_set_bytes_per_block(wacz->zip, 0) == ARCHIVE_OK &&
			    archive_write_open(wacz->zip, &listing->out, NULL, take_output, NULL) ==
				    ARCHIVE_OK);
	begin_member(wacz, "archive/" WARC_NAME);
	warc_add_info(&wacz->pending);
	return wacz;
}

Buf *wacz_records(Wacz *wacz)
{
	return &wacz->pending;
}

void wacz_index(Wacz *wacz, const WarcPage *page, Str type, WarcEntry entry)
{
	Buf *line = &wacz->line, request_body = {0};
	line->n = 0;
	buf_printf(line, "\"status\": \"%d\", \"mime\": ", page->status);
	json_add_string(line, type);
	if (page->request.method.n) {
		cdxj_add_request_body(&request_body, &page->request);
		buf_add(line, S(", \"method\": \"POST\", \"requestBody\": "));
		json_add_string(line, buf_str(&request_body));
	}
	write_pending(wacz);
	int64_t offset = wacz->size - entry.size;
	Buf start = {0};
	cdxj_add_key(&start, entry.target,
		     page->request.method.n ? buf_str(&request_body) : (Str){0}, page->fetched);
	buf_add(&start, S(" {\"url\": "));
	json_add_string(&start, entry.target);
	buf_printf(&start,
		   ", %.*s, \"digest\": \"%.*s\", \"length\": \"%lld\", \"offset\": \"%lld\", "
		   "\"filename\": \"" WARC_NAME "\"}\n",
		   FMT(*line), FMT(entry.payload_digest), (long long)entry.size, (long long)offset);
	if (page->status)
		db_run(&wacz->db, "INSERT INTO capture VALUES (?)", Text(buf_str(&start)));
	must(!wacz->db.failed);
	buf_free(&start);
	buf_free(&request_body);
}

static void add_place(Buf *out, const char *url_name, Str url, const char *time_name, Millis time)
{
	buf_printf(out, "\"%s\": ", url_name);
	json_add_string(out, url);
	buf_printf(out, ", \"%s\": \"", time_name);
	clock_format(out, time);
	buf_add(out, S("\", \"title\": "));
}

void wacz_list_page(Wacz *wacz, Str url, Str title, Millis fetched)
{
	title = title.n ? title : url;
	buf_set(&wacz->line, S("{"));
	add_place(&wacz->line, "url", url, "ts", fetched);
	json_add_string(&wacz->line, title);
	buf_add(&wacz->line, S("}\n"));
	db_run(&wacz->db, "INSERT INTO page VALUES (?)", Text(buf_str(&wacz->line)));
	if (wacz->main_page.n)
		return;
	add_place(&wacz->main_page, "mainPageUrl", url, "mainPageDate", fetched);
	json_add_string(&wacz->main_page, title);
	buf_add(&wacz->main_page, S(",\n"));
}

/* Writes some lines of the index as one gzip member, and notes in `summary` where it is. */
static void write_index_block(Wacz *wacz, Str lines, Buf *summary)
{
	struct libdeflate_compressor *packer = libdeflate_alloc_compressor(GZIP_LEVEL);
	if (!packer)
		mem_exhausted();
	size_t room = libdeflate_gzip_compress_bound(packer, lines.n);
	wacz->pending.n = libdeflate_gzip_compress(packer, lines.p, lines.n,
						   buf_room(&wacz->pending, room), room);
	libdeflate_free_compressor(packer);
	Str key = str_cut(&lines, ' '), time = str_cut(&lines, ' ');
	if (key.n)
		buf_printf(summary, "%.*s %.*s {\"offset\": %lld, \"length\": %zu}\n", FMT(key),
			   FMT(time), (long long)wacz->size, wacz->pending.n);
	wacz_drain(wacz);
}

/* With a summary of its blocks, a reader loads only the parts of the index that it needs. */
static void write_index(Wacz *wacz)
{
	Buf lines = {0}, summary = {0};
	buf_add(&summary,
		S("!meta 0 {\"format\": \"cdxj-gzip-1.0\", \"filename\": \"" INDEX_NAME "\"}\n"));
	begin_member(wacz, "indexes/" INDEX_NAME);
	sqlite3_stmt *row = db_query(&wacz->db, "SELECT line FROM capture ORDER BY line");
	while (db_row(&wacz->db, row)) {
		if (lines.n >= INDEX_BLOCK_SIZE) {
			write_index_block(wacz, buf_str(&lines), &summary);
			lines.n = 0;
		}
		buf_add(&lines, column_str(row, 0));
	}
	write_index_block(wacz, buf_str(&lines), &summary);
	end_resource(wacz);
	begin_member(wacz, "indexes/index.idx");
	buf_add(&wacz->pending, buf_str(&summary));
	end_resource(wacz);
	buf_free(&lines);
	buf_free(&summary);
}

/* Writes a list of the pages after the first `skipped`, unless it is a further list with none. */
static void write_pages(Wacz *wacz, const char *path, const char *id, int64_t skipped, int64_t most)
{
	if (skipped && db_int(&wacz->db, "SELECT max(rowid) FROM page") <= skipped)
		return;
	begin_member(wacz, path);
	buf_printf(&wacz->pending,
		   "{\"format\": \"json-pages-1.0\", \"id\": \"%s\", \"title\": \"Pages\"}\n", id);
	sqlite3_stmt *row = db_query(&wacz->db, "SELECT line FROM page LIMIT ? OFFSET ?", Int(most),
				     Int(skipped));
	while (db_row(&wacz->db, row)) {
		buf_add(&wacz->pending, column_str(row, 0));
		write_pending(wacz);
		cli_spill(&wacz->listing->out);
	}
	end_resource(wacz);
}

static void write_manifest(Wacz *wacz)
{
	Buf *out = &wacz->pending;
	begin_member(wacz, "datapackage.json");
	buf_add(out, S("{\"profile\": \"data-package\", \"wacz_version\": \"1.1.1\", "
		       "\"software\": \"swim " SWIM_VERSION "\", \"created\": \""));
	clock_format(out, clock_now());
	buf_printf(out, "\",\n%.*s\"resources\": [%.*s]}\n", FMT(wacz->main_page),
		   FMT(wacz->resources));
	write_pending(wacz);
	buf_add(out, S("{\"path\": \"datapackage.json\", \"hash\": \"sha256:"));
	digest_add_hex(out, &wacz->hash);
	buf_add(out, S("\"}\n"));
	begin_member(wacz, "datapackage-digest.json");
	write_pending(wacz);
}

void wacz_finish(Wacz *wacz)
{
	end_resource(wacz);
	write_index(wacz);
	write_pages(wacz, "pages/pages.jsonl", "pages", 0, FIRST_PAGES);
	write_pages(wacz, "pages/extraPages.jsonl", "extra-pages", FIRST_PAGES, INT64_MAX);
	must(!wacz->db.failed);
	write_manifest(wacz);
	check(wacz, archive_write_close(wacz->zip) == ARCHIVE_OK);
	archive_write_free(wacz->zip);
	db_close(&wacz->db);
	buf_free(&wacz->pending);
	buf_free(&wacz->resources);
	buf_free(&wacz->main_page);
	buf_free(&wacz->line);
	free(wacz);
}
