/* swim-text: prints the readable text of page records, or of URLs and files. */
#include "base/utf8.h"
#include "common/cli.h"
#include "common/reading.h"
#include "common/stage.h"
#include "common/stored.h"
#include "export/extension.h"
#include "http/status.h"
#include "record/meta.h"
#include "record/record.h"
#include "url/url.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
	TextReader *reader;
	Table table;
	Buf fields[F_END];
} TextFilter;

static TextSource source_of(const Record *record, Buf *fields)
{
	return (TextSource){.url = record_value(record, F_URL, &fields[F_URL]),
			    .meta = record->field[F_META],
			    .type = record_value(record, F_TYPE, &fields[F_TYPE]),
			    .headers = record_value(record, F_HEADERS, &fields[F_HEADERS]),
			    .body = record_value(record, F_BODY, &fields[F_BODY])};
}

static bool print_page(TextFilter *filter, const Record *record)
{
	Table *table = &filter->table;
	Buf *fields = filter->fields;
	TextSource source = source_of(record, fields);
	bool ok = reading_read(filter->reader, &source);
	table_set(table, S("url"), source.url);
	if (meta_has(source.meta, "data") || meta_is(source.meta, "method", "POST")) {
		table_set(table, S("method"), S("POST"));
		table_set(table, S("data"), meta_text(source.meta, "data", &fields[F_META]));
	}
	table_set_int(table, S("status"), record->status);
	table_set_or_null(table, S("type"), source.type);
	reading_set_columns(filter->reader, &filter->reader->page, table,
			    ok && record->status && !meta_has(source.meta, "body"));
	table_end_line(table);
	return ok || fail("%.*s: %s", FMT(source.url), failure());
}

static bool print_records(TextReader *reader, int fd)
{
	LineReader input = {.fd = fd, .limit = RECORD_LIMIT};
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

/* For operands, whose text is printed alone. */
typedef struct {
	const Options *options;
	TextReader *reader;
	Url base, url;
	Buf fetched; /* the records of all the URLs */
	Map by_url;  /* where each page starts in those */
	Buf fields[F_END];
	bool printed;
} Printer;

static bool print_text(Printer *printer, const TextSource *source)
{
	const PageText *page = &printer->reader->page;
	if (!reading_read(printer->reader, source))
		return false;
	if (!page->readable)
		return fail("it has no text of its own");
	if (!page->text.n && printer->options->operands.n)
		return page->unmatched
			       ? fail("--content gives no text")
			       : fail("it has no text; if scripts fill it, use swim-render");
	if (!page->text.n)
		return true;
	Buf out = {0};
	buf_add(&out, printer->printed ? S("\n") : S(""));
	utf8_add_printable(&out, buf_str(&page->text), !isatty(STDOUT_FILENO));
	buf_add(&out, str_ends(buf_str(&out), S("\n")) ? S("") : S("\n"));
	cli_finish(&out);
	printer->printed = true;
	return true;
}

static bool read_document(int fd, Buf *body)
{
	enum { CHUNK = 1 << 16 };
	body->n = 0;
	for (ssize_t count; (count = read(fd, buf_room(body, CHUNK), CHUNK));) {
		if (count < 0)
			return fail("%s", strerror(errno));
		body->n += (size_t)count;
		if (body->n > BODY_LIMIT)
			return fail("the document is larger than %zu MiB", BODY_LIMIT >> 20);
	}
	return !str_starts(buf_str(body), S("\x1F\x8B")) ||
	       fail("the document is compressed; pass it through zcat");
}

/* A file is HTML unless its extension names another type. */
static bool print_document(Printer *printer, int fd, Str name)
{
	Buf *body = &printer->fields[F_BODY];
	Str type = extension_type(name);
	if (opt_has(printer->options, OPT_HTML) || str_eq(type, S("application/octet-stream")))
		type = S("text/html");
	return read_document(fd, body) &&
	       print_text(printer, &(TextSource){url_text(&printer->base), .type = type,
						 .body = buf_str(body)});
}

static bool print_file(Printer *printer, const char *path)
{
	enum { KIND_LENGTH = 4 };
	char start[KIND_LENGTH + 1];
	int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fail("%s", strerror(errno));
	bool has_records = pread(fd, start, sizeof start, 0) == sizeof start &&
			   start[KIND_LENGTH] == '\t' &&
			   str_listed(S("page host link item"), ' ', (Str){start, KIND_LENGTH});
	bool ok = has_records ? print_records(printer->reader, fd) ||
					fail("some of its records could not be read")
			      : print_document(printer, fd, str_of(path));
	close(fd);
	return ok;
}

/* Sets `url` if it is one. It needs its scheme, since README.md could be a host too. */
static bool is_url(Printer *printer, const char *operand)
{
	bool has_scheme = strstr(operand, "://");
	if (has_scheme && !url_parse_typed(&printer->url, str_of(operand)))
		die_usage("%s", failure());
	return has_scheme;
}

/* One swim-fetch gets all the URLs, so that it can keep to the rate of each host. */
static void fetch_urls(Printer *printer)
{
	const Options *options = printer->options;
	for (size_t i = 0; i < options->operands.n; i++)
		if (is_url(printer, options->operands.at[i]))
			buf_printf(&printer->fetched, "%s\n", options->operands.at[i]);
	if (printer->fetched.n)
		stage_apply(stage_of(FETCH, options, "-L"), &printer->fetched);
	for (Str rest = buf_str(&printer->fetched); rest.n;) {
		char *start = (char *)rest.p;
		Record page;
		if (record_parse(&page, str_cut(&rest, '\n')) && page.kind == RECORD_PAGE)
			map_put(&printer->by_url,
				record_value(&page, F_URL, &printer->fields[F_URL]), start);
	}
}

static bool print_url(Printer *printer)
{
	const char *start = map_get(&printer->by_url, url_text(&printer->url));
	Str rest =
		start ? str_from(buf_str(&printer->fetched), (size_t)(start - printer->fetched.p))
		      : S("");
	Record page;
	if (!start || !record_parse(&page, str_cut(&rest, '\n')))
		return fail("it was not fetched");
	TextSource source = source_of(&page, printer->fields);
	Str detail = meta_text(source.meta, "detail", &printer->fields[F_META]);
	if (!status_ok(page.status))
		return page.status ? fail("status %d", page.status) : fail("%.*s", FMT(detail));
	page_text_read_title(&printer->reader->page, &source);
	Str target = stored_refresh(&printer->reader->page.document, source.headers);
	return target.n ? fail("it is only a refresh to %.*s", FMT(target))
			: print_text(printer, &source);
}

static bool print_operands(TextReader *reader, const Options *options)
{
	Printer printer = {options, .reader = reader};
	if (opt_has(options, OPT_BASE) &&
	    !url_parse_typed(&printer.base, opt_str(options, OPT_BASE)))
		die_usage("--base '%s': %s", opt_text(options, OPT_BASE), failure());
	if (!options->operands.n)
		must(print_document(&printer, STDIN_FILENO, S("")));
	fetch_urls(&printer);
	bool ok = true;
	for (size_t i = 0; i < options->operands.n; i++) {
		const char *operand = options->operands.at[i];
		bool fetched = is_url(&printer, operand);
		if (fetched ? print_url(&printer) : print_file(&printer, operand))
			continue;
		report("%.*s: %s", FMT(fetched ? url_text(&printer.url) : str_of(operand)),
		       failure());
		ok = false;
	}
	for (size_t i = 0; i < COUNT(printer.fields); i++)
		buf_free(&printer.fields[i]);
	buf_free(&printer.fetched);
	map_free(&printer.by_url, NULL);
	url_free(&printer.base);
	url_free(&printer.url);
	return ok;
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(
		TEXT_FILTER, argc, argv, "[URL|FILE...]",
		"Print the readable text of URLs or files, or that of the page records on stdin as JSON lines.");
	bool text_alone = options->operands.n || opt_has(options, OPT_HTML);
	if (opt_has(options, OPT_BASE) && !text_alone)
		die_usage("--base is only for --html and files; a record has its own URL");
	TextReader *reader = reading_start(options);
	bool ok =
		text_alone ? print_operands(reader, options) : print_records(reader, STDIN_FILENO);
	reading_finish(reader);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
