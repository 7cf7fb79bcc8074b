/* swim-spool: keeps pages in a local WARC file, and passes their records on without the bodies. */
#include "common/cli.h"
#include "common/stop.h"
#include "export/spool.h"
#include "record/keys.h"
#include "record/likeness.h"
#include "record/meta.h"
#include "record/record.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A record that waits for the disk, and where its response is in `warc`. `length` may be 0. */
typedef struct {
	Record record;
	int64_t start, length;
	bool unended;
} Held;

typedef struct {
	Spool spool;
	struct utsname machine;
	ARRAY(Held) held;
	Buf warc, url, data, content_type, headers, body, meta, out;
} Spooler;

/* A 304, a failure and a page from swim-cat bring no new body. */
static bool brings_body(const Record *record)
{
	Str meta = record->field[F_META];
	return record->kind == RECORD_PAGE && record->status && !meta_has(meta, "body") &&
	       !meta_has(meta, "stored");
}

static PageRequest request_of(Spooler *spooler, const Record *record)
{
	Str meta = record->field[F_META];
	bool posted =
		meta_has(meta, "method") ? !meta_is(meta, "method", "GET") : meta_has(meta, "data");
	return (PageRequest){record_value(record, F_URL, &spooler->url), posted ? S("POST") : S(""),
			     meta_text(meta, "data", &spooler->data),
			     meta_text(meta, "content-type", &spooler->content_type)};
}

static void hold(Spooler *spooler, const Record *record, bool unended)
{
	size_t start = spooler->warc.n;
	if (brings_body(record)) {
		Str meta = record->field[F_META];
		WarcPage page = {.request = request_of(spooler, record),
				 .meta = meta,
				 .headers = record_value(record, F_HEADERS, &spooler->headers),
				 .body.bytes = record_value(record, F_BODY, &spooler->body),
				 .fetched = meta_time(meta, "time", clock_now()),
				 .status = record->status};
		warc_add_request(spooler->spool.warc, &page, &spooler->warc);
		start = spooler->warc.n;
		warc_add_page(spooler->spool.warc, &page, &spooler->warc);
	}
	PUSH(spooler->held,
	     (Held){*record, (int64_t)start, (int64_t)(spooler->warc.n - start), unended});
}

static void add_hash(Buf *meta, const char *key, uint64_t hash)
{
	meta_add(meta, key, S(""));
	buf_printf(meta, "%" PRIx64, hash);
}

static void print_page(Spooler *spooler, Record page, int64_t offset, int64_t length)
{
	Buf *meta = &spooler->meta;
	meta->n = 0;
	meta_copy_except(meta, page.field[F_META], BY_SPOOL | BY_WIRE);
	/* An unprocessed page keeps its body, so that it can be extracted from the database. */
	if (!meta_has(page.field[F_META], "unprocessed")) {
		Str body = record_value(&page, F_BODY, &spooler->body);
		add_hash(meta, "body-hash", str_hash(body));
		add_hash(meta, "title-hash", (uint64_t)likeness_of(page.field[F_TYPE], body));
		meta_add(meta, "body", S("omitted"));
		page.field[F_BODY] = S("");
	}
	meta_add(meta, "warc-host", str_of(spooler->machine.nodename));
	meta_add(meta, "warc-file", str_of(spooler->spool.path));
	meta_add_int(meta, "warc-offset", offset);
	meta_add_int(meta, "warc-length", length);
	record_rewrite(&spooler->out, &page, buf_str(meta));
}

/* Writes the records of one read with one sync, and then passes them on. */
static void write_held(Spooler *spooler)
{
	int64_t offset = 0;
	if (spooler->warc.n && !spool_append(&spooler->spool, buf_str(&spooler->warc), &offset))
		die("%s; the pages not passed on stay pending", failure());
	for (size_t i = 0; i < spooler->held.n; i++) {
		const Held *held = &spooler->held.at[i];
		if (held->length) {
			print_page(spooler, held->record, offset + held->start, held->length);
		} else {
			buf_add(&spooler->out, held->record.line);
			buf_add(&spooler->out, held->unended ? S("") : S("\n"));
		}
	}
	spooler->held.n = spooler->warc.n = 0;
	must(io_flush(&spooler->out));
}

static bool filter(Spooler *spooler)
{
	LineReader reader = {.fd = STDIN_FILENO, .limit = RECORD_LIMIT};
	bool ok = true;
	while (!reader.at_end) {
		must(lines_fill(&reader));
		Record record;
		for (Str line; lines_next(&reader, &line);) {
			if (!record_read(&record, &reader, line)) {
				report("line %ld: %s", reader.number, failure());
				ok = false;
			} else if (record.kind != RECORD_BLANK) {
				hold(spooler, &record, reader.unended);
			}
		}
		write_held(spooler);
	}
	buf_free(&reader.buf);
	return ok;
}

static void spooler_free(Spooler *spooler)
{
	spool_close(&spooler->spool);
	free(spooler->held.at);
	buf_free(&spooler->warc);
	buf_free(&spooler->url);
	buf_free(&spooler->data);
	buf_free(&spooler->content_type);
	buf_free(&spooler->headers);
	buf_free(&spooler->body);
	buf_free(&spooler->meta);
	buf_free(&spooler->out);
}

int main(int argc, char **argv)
{
	const Options *options =
		cli_start(SPOOL, argc, argv, "FILE",
			  "Append pages to a WARC file, and pass them on without their bodies.");
	if (options->operands.n != 1 || strcmp(options->operands.at[0], "-") == 0)
		die_usage("name one file to append to, such as pages.warc.gz");
	/* In a pipeline, the first signal stops the stages before this one, which then drains. */
	if (io_is_pipe(STDIN_FILENO))
		stop_watch();
	io_widen(STDIN_FILENO);
	Spooler spooler = {0};
	uname(&spooler.machine);
	must(spool_open(&spooler.spool, options->operands.at[0]));
	bool ok = filter(&spooler);
	spooler_free(&spooler);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
