#include "swim/trial.h"

#include "common/cli.h"
#include "common/redirects.h"
#include "http/status.h"
#include "record/meta.h"
#include "record/record.h"
#include "swim/stages.h"
#include "swim/trial_output.h"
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

int trial_run(const Options *given, const Options *options)
{
	Buf records = {0};
	add_sources(given, opt_has(options, OPT_HASH_ROUTES), &records);
	run_stage(options, FETCH_STAGE, &records);
	name_handler(given, &records);
	run_stage(options, EXTRACT_STAGE, &records);
	bool ok = trial_output_print(buf_str(&records), options);
	buf_free(&records);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
