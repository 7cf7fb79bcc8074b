/* swim-cat: prints stored pages as records, or bodies as they came, or an archive's pages. */
#include "cat/importer.h"
#include "common/cli.h"
#include "common/figures.h"
#include "common/stop.h"
#include "common/stored.h"
#include "export/page_body.h"
#include "record/meta.h"
#include "record/record.h"
#include "url/url.h"

#include <signal.h>
#include <unistd.h>

/* As stored_next, or with --previous the next page that has such a version, and that version. */
static const Row *next_page(Listing *listing, bool previous, StoredPage *page)
{
	const Row *row;
	while ((row = stored_next(listing, page)) && previous &&
	       !rows_earlier_page(listing->rows, row, page)) {
		if (listing->url_count) {
			failure_set(
				"it has no previous version: it had no page in the last good pass");
			listing_fault(listing, row);
		}
	}
	return row;
}

static void print_pages(Listing *listing, bool previous)
{
	int64_t bodiless = 0;
	StoredPage page;
	for (const Row *row; !stop_asked() && (row = next_page(listing, previous, &page));) {
		if (rows_add_record(listing->rows, row, &page, &listing->out))
			bodiless += page.status && !page.body && !meta_has(page.meta, "body");
		else
			listing_fault(listing, row);
	}
	if (bodiless)
		report("%lld of these pages have no body to extract: they were fetched with "
		       "--bodies none",
		       (long long)bodiless);
}

/* Writes the large file that a page's META names, after what is in `out`. */
static bool print_file(Str meta, Buf *out)
{
	PageBody content;
	if (!page_body_open(&content, meta))
		return false;
	must(io_flush(out) && page_body_write(&content, STDOUT_FILENO));
	page_body_close(&content);
	return true;
}

/* The method of the one request that a URL stands for: its GET, or else its only POST. */
static Str method_meant(Rows *rows, Str url)
{
	size_t posts = 0;
	for (const Row *row = rows_find(rows, url); row; row = rows_find_next(rows), posts++)
		if (str_eq(row->method, S("GET")))
			return S("GET");
	if (posts > 1)
		die("that URL has the answers to %zu POSTs; for all their bodies, use "
		    "swim-cat URL | swim-cat --body -",
		    posts);
	return S("POST");
}

static void print_stored_body(Listing *listing, Str url, bool previous)
{
	StoredPage page;
	Str body, method = method_meant(listing->rows, url);
	for (const Row *row; (row = next_page(listing, previous, &page));) {
		if (!str_eq(row->method, method))
			continue;
		if (meta_has(page.meta, "file")) {
			rows_pause(listing->rows);
			if (!print_file(page.meta, &listing->out))
				listing_fault(listing, NULL);
		} else if (rows_body(listing->rows, &page, &body)) {
			buf_add(&listing->out, body);
		} else {
			listing_fault(listing, row);
		}
	}
}

static bool print_body(const Record *record, Buf *scratch, Buf *out)
{
	if (record->kind == RECORD_TEXT)
		return fail("not a record; for a stored page, use --body URL");
	if (record->kind != RECORD_PAGE)
		return true;
	buf_add(out, record_value(record, F_BODY, scratch));
	return !meta_has(record->field[F_META], "file") || print_file(record->field[F_META], out);
}

/* Needs no database, so that it serves swim-fetch alone. */
static bool print_bodies_of_input(void)
{
	LineReader reader = {.fd = STDIN_FILENO, .limit = RECORD_LIMIT};
	Buf out = {0}, scratch = {0};
	bool ok = true;
	while (!reader.at_end) {
		must(lines_fill(&reader));
		Record record;
		for (Str line; lines_next(&reader, &line);) {
			if (!record_read(&record, &reader, line) ||
			    !print_body(&record, &scratch, &out)) {
				report("line %ld: %s", reader.number, failure());
				ok = false;
			}
		}
		must(io_flush(&out));
	}
	buf_free(&out);
	buf_free(&scratch);
	buf_free(&reader.buf);
	return ok;
}

/* Operands that are no URLs are further files, so that a pattern of the shell can follow --warc. */
static bool print_archives(const Options *options)
{
	for (size_t i = 0; i < options->given.n; i++) {
		const char *name = option_table[options->given.at[i].id].name;
		if (!str_listed(S("warc db run match status type"), ' ', str_of(name)))
			die_usage("--warc does not go with --%s, which is for stored pages", name);
	}
	PageChoice choice;
	page_choice_start(&choice, options);
	ARRAY(const char *) paths = {0};
	EACH_OPTION (use, options, OPT_WARC)
		PUSH(paths, use->value);
	for (size_t i = 0; i < options->operands.n; i++) {
		const char *operand = options->operands.at[i];
		if (strstr(operand, "://"))
			page_choice_add_url(&choice, operand);
		else
			PUSH(paths, operand);
	}
	io_widen(STDOUT_FILENO);
	bool ok = import_archives(paths.at, paths.n, &choice);
	free(paths.at);
	return page_choice_finish(&choice) && ok;
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(CAT, argc, argv, "[URL...]", "Print stored pages as page records.");
	if (opt_has(options, OPT_WARC))
		return print_archives(options) ? EXIT_SUCCESS : EXIT_FAILURE;
	Str body = opt_str(options, OPT_BODY);
	if (body.n && options->operands.n)
		die_usage("--body takes one URL");
	bool previous = opt_has(options, OPT_PREVIOUS);
	bool named = opt_has(options, OPT_AT);
	if ((previous || named) && str_eq(body, S("-")))
		die_usage("--%s is only for stored pages", named ? "at" : "previous");
	if (named && (previous || opt_has(options, OPT_UNPROCESSED)))
		die_usage("--at does not go with --%s", previous ? "previous" : "unprocessed");
	if (str_eq(body, S("-")))
		return print_bodies_of_input() ? EXIT_SUCCESS : EXIT_FAILURE;

	if (body.n)
		PUSH(options->operands, body.p);
	stop_wake_on(SIGUSR1);
	Listing listing = listing_start(options, 0, STATE_READ);
	if (named)
		listing_choose_named(&listing, options, OPT_AT, KEPT_ALL);
	io_widen(STDOUT_FILENO);
	if (body.n)
		print_stored_body(&listing, body, previous);
	else
		print_pages(&listing, previous);
	rows_pause(listing.rows);
	if (!previous && !named && !opt_has(options, OPT_UNPROCESSED))
		figures_say_if_failed(listing.state);
	if (!listing_finish(&listing))
		return EXIT_FAILURE;
	return stop_asked() ? EXIT_AGAIN : EXIT_SUCCESS;
}
