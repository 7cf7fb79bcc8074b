/* swim-diff: lists the pages added, changed and gone, between two fetches or two runs. */
#include "common/cli.h"
#include "common/stored.h"
#include "record/record.h"
#include "record/status.h"
#include "state/read/summary.h"
#include "text/text.h"

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

typedef enum { BY_BYTES, BY_TEXT, BY_ITEMS } Comparison;

/* A URL before or after. Its status is 0 if it has no page. */
typedef struct {
	Rows *rows;
	const Row *row;
	StoredPage page;
	Buf content;
} Version;

typedef struct {
	Comparison by;
	Listing *listing; /* the one being read, which takes the output and the faults */
	Version earlier, later;
	Bodiless bodiless;
	Buf title;
	bool different;
} Diff;

static void add_item(void *content, Str name, Str meta, Str json)
{
	(void)meta;
	buf_printf(content, "%zu %zu ", name.n, json.n);
	buf_add(content, name);
	buf_add(content, json);
}

/* Reads what is to be compared of a 2xx page. Returns false if it is not known. */
static bool read_content(Diff *diff, Version *version)
{
	const StoredPage *page = &version->page;
	Str body;
	version->content.n = 0;
	if (diff->by == BY_ITEMS) {
		rows_items(version->rows, page, add_item, &version->content);
		return true;
	}
	if (!stored_body(diff->listing, version->rows, version->row, page, &diff->bodiless, &body))
		return false;
	diff->title.n = 0;
	if (diff->by == BY_TEXT) {
		PageText text = {0};
		page_text_read(&text, &(TextRequest){0},
			       &(TextSource){S(""), page->meta, page->type, page->headers, body});
		buf_set(&diff->title, buf_str(&text.title));
		buf_set(&version->content, buf_str(&text.text));
		page_text_free(&text);
	}
	/* Where there is nothing to read, as in an image, the bytes are all there is. */
	if (version->content.n || diff->title.n)
		buf_printf(&version->content, "\f%.*s", FMT(diff->title));
	else
		buf_add(&version->content, body);
	return true;
}

static bool content_differs(Diff *diff)
{
	const StoredPage *earlier = &diff->earlier.page, *later = &diff->later.page;
	if (diff->by == BY_ITEMS && diff->later.row->unprocessed.n) {
		failure_set("its items are not known: it is %.*s", FMT(diff->later.row->reason));
		listing_fault(diff->listing, diff->later.row);
		return false;
	}
	if (earlier->id == later->id ||
	    (diff->by != BY_ITEMS && earlier->body && earlier->body == later->body))
		return false;
	return read_content(diff, &diff->earlier) && read_content(diff, &diff->later) &&
	       !str_eq(buf_str(&diff->earlier.content), buf_str(&diff->later.content));
}

static bool location_differs(Version *earlier, Version *later)
{
	return !str_eq(stored_location(earlier->row, &earlier->page, &earlier->content),
		       stored_location(later->row, &later->page, &later->content));
}

static bool is_there(int status)
{
	return status >= 200 && status < 400;
}

/* What became of the URL, or NULL. `later.row` is NULL if a finished run never met it. */
static const char *judge(Diff *diff)
{
	int before = diff->earlier.page.status, after = diff->later.page.status;
	if (!is_there(before))
		return is_there(after) ? "added" : NULL;
	if (diff->later.row && status_temporary(after))
		return NULL;
	if (!diff->later.row || !is_there(after))
		return status_ok(before) ? "gone" : "changed";
	if (status_ok(before) && status_ok(after))
		return content_differs(diff) ? "changed" : NULL;
	return before != after || location_differs(&diff->earlier, &diff->later) ? "changed" : NULL;
}

static void print_verdict(Diff *diff, const Row *row)
{
	const char *decision = judge(diff);
	if (decision) {
		buf_printf(&diff->listing->out, "%s\t%.*s\n", decision, FMT(row->url));
		diff->different = true;
	}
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
	diff->listing = run;
	for (const Row *row; (row = listing_next(run));) {
		load(&diff->earlier, run->rows, row, rows_earlier_page);
		load(&diff->later, run->rows, row, rows_page);
		print_verdict(diff, row);
	}
}

/* Every URL of the second run. The other Rows pause, since listing_next may write. */
static void compare_runs(Diff *diff, Listing *first, Listing *second)
{
	diff->listing = second;
	for (const Row *row; (row = listing_next(second)); rows_pause(first->rows)) {
		load(&diff->earlier, first->rows, rows_find(first->rows, row->url), rows_page);
		load(&diff->later, second->rows, row, rows_page);
		print_verdict(diff, row);
	}
	listing_flush(second);
}

/* The URLs that only the first run has. */
static void find_absent(Diff *diff, Listing *first, Listing *second)
{
	diff->listing = first;
	load(&diff->later, second->rows, NULL, rows_page);
	for (const Row *row; (row = listing_next(first)); rows_pause(second->rows)) {
		load(&diff->earlier, first->rows, row, rows_page);
		if (is_there(diff->earlier.page.status) && !rows_find(second->rows, row->url))
			print_verdict(diff, row);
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

int main(int argc, char **argv)
{
	Options *options =
		cli_start(DIFF, argc, argv, "[RUN1 RUN2]",
			  "List pages added, changed and gone, between two fetches or two runs.");
	if (options->operands.n != 0 && options->operands.n != 2)
		die_usage("name two runs, or none to compare one (--run) with its previous fetch");
	Str by = opt_str(options, OPT_COMPARE);
	Diff diff = {.by = str_eq(by, S("text"))    ? BY_TEXT
			   : str_eq(by, S("items")) ? BY_ITEMS
						    : BY_BYTES};
	Listing first, second;
	bool ok = true;
	if (options->operands.n) {
		open_run(&first, options, options->operands.at[0], STATE_READ, diff.by);
		bool finished =
			open_run(&second, options, options->operands.at[1], STATE_PEEK, diff.by);
		compare_runs(&diff, &first, &second);
		if (finished)
			find_absent(&diff, &first, &second);
		ok = listing_finish(&second);
	} else {
		open_run(&first, options, NULL, STATE_READ, diff.by);
		compare_fetches(&diff, &first);
	}
	ok &= listing_finish(&first);
	stored_report(&diff.bodiless);
	buf_free(&diff.earlier.content);
	buf_free(&diff.later.content);
	buf_free(&diff.title);
	return !ok ? EXIT_TROUBLE : diff.different ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
