/* swim-text: prints the readable text of page records, or of one HTML document. */
#include "base/utf8.h"
#include "common/cli.h"
#include "common/reading.h"
#include "record/meta.h"
#include "record/record.h"
#include "url/url.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
	TextReader *reader;
	Table table;
	Buf fields[F_END];
} TextFilter;

static bool print_page(TextFilter *filter, const Record *record)
{
	Table *table = &filter->table;
	Buf *fields = filter->fields;
	TextSource source = {.url = record_value(record, F_URL, &fields[F_URL]),
			     .meta = record->field[F_META],
			     .type = record_value(record, F_TYPE, &fields[F_TYPE]),
			     .headers = record_value(record, F_HEADERS, &fields[F_HEADERS]),
			     .body = record_value(record, F_BODY, &fields[F_BODY])};
	bool ok = reading_read(filter->reader, &source);
	table_set(table, S("url"), source.url);
	if (meta_has(source.meta, "data") || meta_is(source.meta, "method", "POST")) {
		table_set(table, S("method"), S("POST"));
		table_set(table, S("data"), meta_text(source.meta, "data", &fields[F_META]));
	}
	table_set_int(table, S("status"), record->status);
	table_set_or_null(table, S("type"), source.type);
	reading_set_columns(filter->reader, table,
			    ok && record->status && !meta_has(source.meta, "body"));
	table_end_line(table);
	return ok || fail("%.*s: %s", FMT(source.url), failure());
}

static bool print_records(TextReader *reader)
{
	LineReader input = {.fd = STDIN_FILENO, .limit = RECORD_LIMIT};
	Buf out = {0};
	TextFilter filter = {.reader = reader, .table = {.format = TABLE_JSONL, .out = &out}};
	bool ok = true;
	while (!input.at_end) {
		must(lines_fill(&input));
		Record record;
		for (Str line; lines_next(&input, &line);) {
			bool valid = record_read(&record, &input, line);
			if (valid && record.kind == RECORD_TEXT) {
				must(io_flush(&out));
				die("line %ld: not a record; for an HTML document, add --html",
				    input.number);
			}
			if (!valid ||
			    (record.kind == RECORD_PAGE && !print_page(&filter, &record))) {
				report("line %ld: %s", input.number, failure());
				ok = false;
			}
		}
		must(io_flush(&out));
	}
	for (size_t i = 0; i < COUNT(filter.fields); i++)
		buf_free(&filter.fields[i]);
	table_free(&filter.table);
	buf_free(&out);
	buf_free(&input.buf);
	return ok;
}

static void read_input(Buf *body)
{
	enum { CHUNK = 1 << 16 };
	for (ssize_t count; (count = read(STDIN_FILENO, buf_room(body, CHUNK), CHUNK));) {
		if (count < 0)
			die("cannot read the input: %s", strerror(errno));
		body->n += (size_t)count;
		if (body->n > BODY_LIMIT)
			die("the document is larger than %zu MiB", BODY_LIMIT >> 20);
	}
	if (str_starts(buf_str(body), S("\x1F\x8B")))
		die("the document is compressed; pass it through zcat");
}

static void print_document(TextReader *reader, const Options *options)
{
	Url base = {0};
	if (opt_has(options, OPT_BASE) && !url_parse_typed(&base, opt_str(options, OPT_BASE)))
		die_usage("--base '%s': %s", opt_text(options, OPT_BASE), failure());
	Buf body = {0};
	read_input(&body);
	TextSource source = {
		.url = url_text(&base), .type = S("text/html"), .body = buf_str(&body)};
	must(reading_read(reader, &source));
	if (reader->page.text.n)
		buf_addc(&reader->page.text, '\n');
	body.n = 0;
	utf8_add_printable(&body, buf_str(&reader->page.text), !isatty(STDOUT_FILENO));
	must(io_flush(&body));
	buf_free(&body);
	url_free(&base);
}

int main(int argc, char **argv)
{
	const Options *options =
		cli_start(TEXT_FILTER, argc, argv, NULL,
			  "Print the readable text of the page records on stdin, as JSON lines.");
	if (opt_has(options, OPT_BASE) && !opt_has(options, OPT_HTML))
		die_usage("--base is only for --html; a record has its own URL");
	TextReader *reader = reading_start(options);
	bool ok = true;
	if (opt_has(options, OPT_HTML))
		print_document(reader, options);
	else
		ok = print_records(reader);
	reading_finish(reader);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
