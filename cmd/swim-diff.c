/* swim-diff: lists the pages added, changed and gone, between two fetches or two runs. */
#include "common/cli.h"
#include "diff/compare.h"
#include "diff/unified.h"
#include "http/status.h"
#include "query/results.h"
#include "query/summary.h"
#include "record/record.h"

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

typedef struct {
	Versions versions;
	bool unified, different;
} Diff;

static bool page_exists(int status)
{
	return status >= 200 && status < 400;
}

/* What became of the URL, or NULL. `later.row` is NULL if a finished run never met it. */
static const char *change_of(Versions *versions)
{
	Version *earlier = &versions->earlier, *later = &versions->later;
	int before = earlier->page.status, after = later->page.status;
	if (!page_exists(before))
		return page_exists(after) ? "added" : NULL;
	if (later->row && status_temporary(after))
		return NULL;
	if (!later->row || !page_exists(after))
		return status_ok(before) ? "gone" : "changed";
	if (status_ok(before) && status_ok(after))
		return versions_differ(versions) ? "changed" : NULL;
	if (before != after)
		return "changed";
	version_read(versions, earlier);
	version_read(versions, later);
	return str_eq(buf_str(&earlier->content), buf_str(&later->content)) ? NULL : "changed";
}

/* Labels a version with its URL and time. One that does not exist has no label. */
static DiffSide side_of(const Version *version, Buf *label)
{
	if (!page_exists(version->page.status))
		return (DiffSide){S(""), S("")};
	buf_printf(label, "%.*s\t", FMT(version->row->url));
	clock_format(label, version->page.fetched);
	return (DiffSide){buf_str(label), buf_str(&version->content)};
}

static void print_changes(Versions *versions)
{
	Version *earlier = &versions->earlier, *later = &versions->later;
	bool known = (status_ok(earlier->page.status) && status_ok(later->page.status)) ||
		     (version_read(versions, earlier) && version_read(versions, later));
	Buf labels[2] = {0};
	DiffSide before = side_of(earlier, &labels[0]), after = side_of(later, &labels[1]);
	/* The output may block, so no transaction may be open. */
	rows_pause(earlier->rows);
	rows_pause(later->rows);
	listing_flush(versions->listing);
	must(!known || unified_print(before, after));
	buf_free(&labels[0]);
	buf_free(&labels[1]);
}

static void print_change(Diff *diff, const Row *row)
{
	const char *change = change_of(&diff->versions);
	Buf *out = &diff->versions.listing->out;
	if (!change)
		return;
	buf_printf(out, "%s\t%.*s", change, FMT(row->url));
	if (str_eq(row->method, S("POST"))) {
		record_add(out, row->method);
		record_add(out, row->data);
	}
	buf_addc(out, '\n');
	if (diff->unified)
		print_changes(&diff->versions);
	diff->different = true;
}

static const Row *find_in(Listing *run, const Row *row)
{
	return rows_find_request(run->rows, row->url, row->method, row->data);
}

static void load(Version *version, Rows *rows, const Row *row,
		 bool (*read)(Rows *rows, const Row *row, StoredPage *page))
{
	version->rows = rows;
	version->row = row;
	if (!row || !read(rows, row, &version->page))
		version->page = (StoredPage){0};
}

static void compare_fetches(Diff *diff, Listing *run)
{
	diff->versions.listing = run;
	for (const Row *row; (row = listing_next(run));) {
		load(&diff->versions.earlier, run->rows, row, rows_earlier_page);
		load(&diff->versions.later, run->rows, row, rows_page);
		print_change(diff, row);
	}
}

/* Compares each URL of the second run. The first's Rows pause, since listing_next may block. */
static void compare_runs(Diff *diff, Listing *first, Listing *second)
{
	diff->versions.listing = second;
	for (const Row *row; (row = listing_next(second)); rows_pause(first->rows)) {
		load(&diff->versions.earlier, first->rows, find_in(first, row), rows_page);
		load(&diff->versions.later, second->rows, row, rows_page);
		print_change(diff, row);
	}
	listing_flush(second);
}

/* The URLs that only the first run has. */
static void find_absent(Diff *diff, Listing *first, Listing *second)
{
	diff->versions.listing = first;
	load(&diff->versions.later, second->rows, NULL, rows_page);
	for (const Row *row; (row = listing_next(first)); rows_pause(second->rows)) {
		load(&diff->versions.earlier, first->rows, row, rows_page);
		if (page_exists(diff->versions.earlier.page.status) && !find_in(second, row))
			print_change(diff, row);
	}
}

/* Opens a run, the one of --run if `name` is NULL, and says whether it is finished. */
static bool open_run(Listing *run, Options *options, const char *name, OpenMode access,
		     Comparison by)
{
	if (name && !options_add(options, OPT_RUN, str_of(name)))
		die_usage("%s", failure());
	*run = listing_start(options, options->operands.n, access);
	name = state_run_name(options);
	Options settings = {0};
	Counts counts;
	must(state_settings(run->state, &settings) && state_counts(run->state, &counts));
	if (by != BY_ITEMS && opt_is(&settings, OPT_BODIES, "none"))
		die("the run '%s' has --bodies none, so it has no %s to compare; try --compare items",
		    name, by == BY_TEXT ? "text" : "bytes");
	options_free(&settings);
	if (counts_left(&counts))
		report("the run '%s' is not finished, so this list may change; URLs left: %lld",
		       name, (long long)counts_left(&counts));
	return !counts_left(&counts);
}

static Comparison read_comparison(const Options *options)
{
	if (opt_is(options, OPT_COMPARE, "text"))
		return BY_TEXT;
	if (!reading_is_asked(options))
		return opt_is(options, OPT_COMPARE, "items") ? BY_ITEMS : BY_BYTES;
	if (opt_has(options, OPT_COMPARE))
		die_usage("--main and --content are only for --compare text");
	return BY_TEXT;
}

static void note_item(void *saw_items, Str name)
{
	(void)name;
	*(bool *)saw_items = true;
}

static bool finish_run(Listing *run, Versions *versions)
{
	listing_flush(run);
	if (versions->by == BY_ITEMS && !versions->saw_items)
		must(state_visit_item_names(run->state, note_item, &versions->saw_items));
	return listing_finish(run);
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(DIFF, argc, argv, "[RUN1 RUN2]",
			  "List pages added, changed and gone, between two fetches or two runs.");
	if (options->operands.n != 0 && options->operands.n != 2)
		die_usage("name two runs, or none to compare one (--run) with its previous fetch");
	Comparison by = read_comparison(options);
	Diff diff = {.versions = {.by = by, .reader = reading_start(options)},
		     .unified = opt_has(options, OPT_UNIFIED)};
	diff.versions.reader->request.declared = false;
	Listing first, second;
	bool ok = true;
	if (options->operands.n) {
		open_run(&first, options, options->operands.at[0], STATE_READ, by);
		bool finished = open_run(&second, options, options->operands.at[1], STATE_PEEK, by);
		compare_runs(&diff, &first, &second);
		if (finished)
			find_absent(&diff, &first, &second);
		ok = finish_run(&second, &diff.versions);
	} else {
		open_run(&first, options, NULL, STATE_READ, by);
		compare_fetches(&diff, &first);
	}
	ok &= finish_run(&first, &diff.versions);
	if (by == BY_ITEMS && !diff.versions.saw_items)
		report("no page has items, so there is nothing to compare; try --compare text");
	stored_report(&diff.versions.bodiless);
	reading_finish(diff.versions.reader);
	buf_free(&diff.versions.earlier.content);
	buf_free(&diff.versions.later.content);
	return !ok ? EXIT_TROUBLE : diff.different ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
