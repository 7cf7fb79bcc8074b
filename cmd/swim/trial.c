#include "swim/trial.h"

#include "common/cli.h"
#include "common/redirects.h"
#include "export/item_line.h"
#include "http/status.h"
#include "record/item.h"
#include "record/meta.h"
#include "record/valid.h"
#include "swim/diagnosis.h"
#include "swim/stages.h"
#include "url/url.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static int memory_file(Str content)
{
	int fd = memfd_create("swim", MFD_CLOEXEC);
	if (fd < 0 || !io_write(fd, content) || lseek(fd, 0, SEEK_SET) != 0)
		die("cannot make a file in memory: %s", strerror(errno));
	return fd;
}

/* Runs one stage of a crawl by itself, and replaces `records` with what it prints. */
static void run_stage(const Options *options, Role role, Buf *records)
{
	Plan crawl = plan_crawl(options, NULL);
	Plan plan = {.options = options, .stages = {.at = plan_stage(&crawl, role), .n = 1}};
	if (role == FETCH_STAGE)
		plan_add_word(&plan, "-L");
	int input = memory_file(buf_str(records)), output = memory_file(S(""));
	int own_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	Progress silent = progress_start(NULL);
	dup2(output, STDOUT_FILENO);
	stages_run(&plan, input, &silent);
	dup2(own_stdout, STDOUT_FILENO);
	/* Our own stages have said why they failed. */
	if (plan.stages.at->program ? stage_status(plan.stages.at) : !stages_report(&plan))
		_Exit(stage_status(plan.stages.at) == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE);

	LineReader reader = {.fd = output, .limit = SIZE_MAX};
	lseek(output, 0, SEEK_SET);
	while (!reader.at_end)
		must(lines_fill(&reader));
	buf_free(records);
	*records = reader.buf;
	close(input);
	close(output);
	close(own_stdout);
	plan_free(&crawl);
}

static bool add_stored_page(Rows *rows, const Url *url, Str data, Buf *out)
{
	StoredPage page;
	const Row *row = rows ? redirects_follow(rows, url_text(url), data, &page) : NULL;
	return row && status_ok(page.status) && page.body && rows_add_record(rows, row, &page, out);
}

/* A GET goes as a bare URL, whose redirects swim-fetch follows. */
static void add_request(const Options *given, const Url *url, Str data, Buf *out)
{
	if (!data.p) {
		buf_printf(out, "%.*s\n", FMT(url_text(url)));
		return;
	}
	Buf meta = {0};
	meta_add(&meta, "data", data);
	if (opt_has(given, OPT_DATA_JSON))
		meta_add(&meta, "content-type", S("application/json"));
	record_begin(out, RECORD_JOB);
	record_add(out, S(""));
	record_add(out, url_text(url));
	record_add(out, S(""));
	record_add(out, S(""));
	record_add_escaped(out, buf_str(&meta));
	record_end(out, RECORD_JOB);
	buf_free(&meta);
}

/* Appends the stored page of each URL, or else a request for it. */
static void add_sources(const Options *given, bool hash_routes, Buf *out)
{
	State *state = state_open(given, STATE_PEEK);
	Rows *rows = state ? rows_open(state, &(Options){0}) : NULL;
	Str data = opt_str(given, opt_has(given, OPT_DATA_JSON) ? OPT_DATA_JSON : OPT_DATA);
	Url url = {.keeps_route = hash_routes};
	for (size_t i = 0; i < given->operands.n; i++) {
		if (!url_parse_typed(&url, str_of(given->operands.at[i])))
			die_usage("'%s': %s", given->operands.at[i], failure());
		if (!add_stored_page(rows, &url, data, out))
			add_request(given, &url, data, out);
	}
	url_free(&url);
	if (state) {
		must(rows_close(rows));
		state_close(state);
	}
}

/* Gives each page the --handler and --args that it would have as a seed. */
static void name_handler(const Options *given, Buf *records)
{
	static const OptionId options[] = {[F_HANDLER] = OPT_HANDLER, [F_ARGS] = OPT_ARGS};
	Buf out = {0};
	for (Str rest = buf_str(records); rest.n;) {
		Str line = str_cut(&rest, '\n');
		if (!str_starts(line, S("page\t")))
			continue;
		for (int field = F_KIND; field < F_META; field++) {
			Str value = str_cut(&line, '\t');
			if (field >= F_HANDLER && opt_has(given, options[field]))
				field_add(&out, opt_str(given, options[field]));
			else
				buf_add(&out, value);
			buf_addc(&out, '\t');
		}
		buf_add(&out, line);
		buf_addc(&out, '\n');
	}
	buf_free(records);
	*records = out;
}

typedef struct {
	Buf out, scratch, name, url, data;
	ARRAY(Str) found; /* the lines before the next page */
	Diagnosis diagnosis;
	bool failed;
} Printer;

/* The URL, then what else tells it from an ordinary link. */
static void print_link(Printer *printer, const Record *link)
{
	Buf *out = &printer->out;
	Str meta = link->field[F_META];
	buf_add(out, link->field[F_URL]);
	if (link->field[F_HANDLER].n)
		buf_printf(out, "\t--to %.*s", FMT(link->field[F_HANDLER]));
	if (meta_has(meta, "data") ||
	    str_case_eq(meta_text(meta, "method", &printer->scratch), S("POST"))) {
		buf_add(out, S("\tPOST"));
		record_add(out, meta_text(meta, "data", &printer->scratch));
	}
	buf_addc(out, '\n');
}

static void print_found(Printer *printer, Str url, Str data)
{
	Table table = {.format = TABLE_JSONL, .out = &printer->out};
	for (size_t i = 0; i < printer->found.n; i++) {
		Record record;
		record_parse(&record, printer->found.at[i]);
		if (record.kind == RECORD_LINK)
			print_link(printer, &record);
		else if (item_json(&record, &printer->scratch))
			item_line_add(&table, buf_str(&printer->scratch), url,
				      record_value(&record, F_ITEM_NAME, &printer->name), data);
	}
	printer->found.n = 0;
	table_free(&table);
}

static void take_page(Printer *printer, const Record *page)
{
	Str meta = page->field[F_META], url = meta_text(meta, "final", &printer->url);
	url = url.n ? url : page->field[F_URL];
	print_found(printer, url,
		    meta_has(meta, "data") ? meta_text(meta, "data", &printer->data) : (Str){0});
	diagnosis_add_page(&printer->diagnosis, meta);
	if (!page->status)
		report("%.*s: %.*s", FMT(url),
		       FMT(meta_text(meta, meta_has(meta, "detail") ? "detail" : "error",
				     &printer->scratch)));
	else if (!status_ok(page->status))
		report("%.*s: its status is %d, so it is not extracted", FMT(url), page->status);
	else if (meta_has(meta, "body"))
		report("%.*s: its body was left out, so it is not extracted", FMT(url));
	printer->failed |=
		!status_ok(page->status) || meta_has(meta, "body") || meta_has(meta, "unprocessed");
}

/* Prints the links and items among extracted records. Returns whether every page was extracted. */
static bool print_results(Str records, const Options *options)
{
	Printer printer = {.diagnosis = diagnosis_start(options)};
	for (long number = 1; records.n; number++) {
		Record record;
		bool ok = record_parse(&record, str_cut(&records, '\n'));
		bool finding = record.kind == RECORD_LINK || record.kind == RECORD_ITEM;
		if (!ok || (finding && !finding_check(&record))) {
			report("line %ld of the filter's output: %s", number, failure());
			printer.failed = true;
		} else if (finding) {
			PUSH(printer.found, record.line);
		} else if (record.kind == RECORD_PAGE) {
			take_page(&printer, &record);
		}
	}
	cli_finish(&printer.out);
	diagnosis_say_matches(&printer.diagnosis);
	diagnosis_say_incomplete(&printer.diagnosis);
	diagnosis_say_notes(&printer.diagnosis, options);
	diagnosis_free(&printer.diagnosis);
	free(printer.found.at);
	buf_free(&printer.scratch);
	buf_free(&printer.name);
	buf_free(&printer.url);
	buf_free(&printer.data);
	return !printer.failed;
}

int trial_run(const Options *given, const Options *options)
{
	Buf records = {0};
	add_sources(given, opt_has(options, OPT_HASH_ROUTES), &records);
	run_stage(options, FETCH_STAGE, &records);
	name_handler(given, &records);
	run_stage(options, EXTRACT_STAGE, &records);
	bool ok = print_results(buf_str(&records), options);
	buf_free(&records);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
