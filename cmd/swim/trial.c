#include "swim/trial.h"

#include "base/json.h"
#include "common/cli.h"
#include "common/redirects.h"
#include "http/status.h"
#include "record/fields.h"
#include "record/item.h"
#include "record/keys.h"
#include "record/meta.h"
#include "swim/stages.h"
#include "swim/trial_output.h"
#include "url/scope.h"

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

/* A stored page would not show what these options do. */
static bool needs_browser(const Options *given, const Options *options)
{
	static const OptionId ids[] = {OPT_WAIT_FOR, OPT_CLICK,       OPT_CLICKS,       OPT_SCROLL,
				       OPT_EVAL,     OPT_SCREENSHOTS, OPT_STORAGE_STATE};
	for (size_t i = 0; i < COUNT(ids); i++)
		if (opt_has(given, ids[i]))
			return true;
	return opt_has(options, OPT_CAPTURE);
}

/* Appends the URL's stored page, or else a request for it. */
static void add_source(const Options *given, const Options *options, const Url *url, Str data,
		       Buf *out)
{
	State *state = needs_browser(given, options) ? NULL : state_open(given, STATE_PEEK);
	Rows *rows = state ? rows_open(state, &(Options){0}) : NULL;
	if (!add_stored_page(rows, url, data, out))
		add_request(given, url, data, out);
	if (state) {
		must(rows_close(rows));
		state_close(state);
	}
}

static void add_sources(const Options *given, const Options *options, Buf *out)
{
	Str data = opt_str(given, opt_has(given, OPT_DATA_JSON) ? OPT_DATA_JSON : OPT_DATA);
	Url url = {.keeps_route = opt_has(options, OPT_HASH_ROUTES)};
	for (size_t i = 0; i < given->operands.n; i++) {
		if (!url_parse_typed(&url, str_of(given->operands.at[i])))
			die_usage("'%s': %s", given->operands.at[i], failure());
		add_source(given, options, &url, data, out);
	}
	url_free(&url);
}

/* Gives each page the --handler and --args that it would have as a seed. */
static void name_handler(const Options *given, Buf *records)
{
	static const OptionId options[] = {[F_HANDLER] = OPT_HANDLER, [F_ARGS] = OPT_ARGS};
	Buf out = {0};
	for (Str rest = buf_str(records); rest.n;) {
		Str line = str_cut(&rest, '\n');
		Record record;
		record_parse(&record, line);
		bool is_link = record.kind == RECORD_LINK &&
			       !meta_is(record.field[F_META], "rel", "capture");
		if (record.kind != RECORD_PAGE && !is_link)
			continue;
		bool is_seed = !is_link && !meta_has(record.field[F_META], "captured");
		for (int field = F_KIND; is_seed && field < F_META; field++) {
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

/* Finds the first item that has this part number, or with 0 the first that has a detail page. */
static bool find_item(Str records, int64_t part, Record *item)
{
	while (records.n) {
		if (!record_parse(item, str_cut(&records, '\n')) || item->kind != RECORD_ITEM)
			continue;
		Str meta = item->field[F_ITEM_META];
		if (meta_int(meta, "part", 0) == part && (part || meta_has(meta, "detail")))
			return true;
	}
	return false;
}

/* Replaces `records` with those of the detail page at `url`, which is that many links deep. */
static void try_detail(const Options *given, const Options *options, const Url *url, int level,
		       Buf *records)
{
	Buf fetched = {0}, meta = {0};
	add_source(given, options, url, (Str){0}, &fetched);
	run_stage(options, FETCH_STAGE, &fetched);
	records->n = 0;
	for (Str rest = buf_str(&fetched); rest.n;) {
		Record page;
		if (!record_parse(&page, str_cut(&rest, '\n')) || page.kind != RECORD_PAGE ||
		    meta_has(page.field[F_META], "captured"))
			continue;
		meta.n = 0;
		buf_printf(&meta, "rel=detail-%d", level);
		meta_copy_except(&meta, page.field[F_META], BY_LINK);
		record_rewrite(records, &page, buf_str(&meta));
	}
	run_stage(options, EXTRACT_STAGE, records);
	buf_free(&fetched);
	buf_free(&meta);
}

typedef struct {
	Str part, name, value;
	Buf json;
} Join;

static void find_member(void *context, Str name, Str value)
{
	Join *join = context;
	if (str_eq(name, join->name))
		join->value = value;
}

/* An item has each field of its parts, empty. */
static void join_member(void *context, Str name, Str value)
{
	Join *join = context;
	join->name = name;
	join->value = value;
	fields_visit_json(join->part, find_member, join);
	buf_addc(&join->json, join->json.n ? ',' : '{');
	json_add_string(&join->json, name);
	buf_addc(&join->json, ':');
	buf_add(&join->json, join->value);
}

static void join_part(Buf *json, const Record *part)
{
	Buf part_json = {0};
	item_json(part, &part_json);
	Join join = {.part = buf_str(&part_json)};
	fields_visit_json(buf_str(json), join_member, &join);
	buf_add(&join.json, join.json.n ? S("}") : S("{}"));
	buf_free(json);
	buf_free(&part_json);
	*json = join.json;
}

static bool is_on_given_site(const Options *given, const Url *url)
{
	Url typed = {0};
	Buf site = {0}, other = {0};
	bool found = false;
	for (size_t i = 0; i < given->operands.n; i++)
		found |= url_parse_typed(&typed, str_of(given->operands.at[i])) &&
			 str_eq(url_domain(&typed, &other), url_domain(url, &site));
	url_free(&typed);
	buf_free(&site);
	buf_free(&other);
	return found;
}

/* Fills in the first item that has a detail page, and appends the pages that were read for it. */
static void add_details(const Options *given, const Options *options, Buf *records)
{
	Record first, part;
	Buf json = {0}, pages = {0}, detail = {0}, text = {0}, out = {0};
	if (!find_item(buf_str(records), 0, &first) || !item_json(&first, &json)) {
		buf_free(&json);
		return;
	}
	Url url = {.keeps_route = opt_has(options, OPT_HASH_ROUTES)};
	Str meta = first.field[F_ITEM_META];
	int64_t number = 0;
	for (int level = 1; meta_int(meta, "continued", 0) > number &&
			    url_parse(&url, meta_text(meta, "detail", &text), NULL, S(""));
	     level++) {
		number = meta_int(meta, "continued", 0);
		if (!is_on_given_site(given, &url)) {
			report("the first detail page, %.*s, is on another site, so it is not read",
			       FMT(url_text(&url)));
			break;
		}
		try_detail(given, options, &url, level, &detail);
		for (Str rest = buf_str(&detail), line; (line = str_cut(&rest, '\n')).n;) {
			if (str_starts(line, S("page\t"))) {
				buf_add(&pages, line);
				buf_addc(&pages, '\n');
			}
		}
		if (!find_item(buf_str(&detail), number, &part))
			break;
		join_part(&json, &part);
		meta = part.field[F_ITEM_META];
	}
	Str all = buf_str(records), data = first.field[F_ITEM_DATA];
	size_t start = (size_t)(data.p - all.p);
	buf_add(&out, str_upto(all, start));
	buf_add(&out, buf_str(&json));
	buf_add(&out, str_from(all, start + data.n));
	buf_add(&out, buf_str(&pages));
	buf_free(records);
	*records = out;
	url_free(&url);
	buf_free(&json);
	buf_free(&pages);
	buf_free(&detail);
	buf_free(&text);
}

int trial_run(const Options *given, const Options *options)
{
	Buf records = {0};
	add_sources(given, options, &records);
	run_stage(options, FETCH_STAGE, &records);
	name_handler(given, &records);
	run_stage(options, EXTRACT_STAGE, &records);
	add_details(given, options, &records);
	bool ok = trial_output_print(buf_str(&records), options);
	buf_free(&records);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
