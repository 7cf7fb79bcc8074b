/* swim-diff: lists the pages or items added, changed and gone, between two passes or two runs. */
#include "base/json.h"
#include "common/cli.h"
#include "common/figures.h"
#include "diff/keyed.h"
#include "diff/pairs.h"
#include "diff/unified.h"
#include "http/status.h"
#include "query/summary.h"
#include "record/record.h"
#include "state/reasons.h"

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

typedef struct {
	Versions versions;
	KeyedItems *keyed; /* NULL without --key */
	bool unified, failures, different;
	int64_t dropped; /* pages that only a dropped seed led to */
	int64_t stale, unprocessed;
} Diff;

/* Whether nothing lasting is known of the URL now, so that its earlier version stands. */
static bool is_unknown(const Versions *versions)
{
	return !versions->absent && status_temporary(versions->later.page.status);
}

/* What became of the URL, or NULL. */
static const char *change_of(Versions *versions)
{
	Version *earlier = &versions->earlier, *later = &versions->later;
	int before = earlier->page.status, after = later->page.status;
	if (!version_exists(earlier))
		return version_exists(later) ? "added" : NULL;
	if (is_unknown(versions))
		return NULL;
	if (!version_exists(later))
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
	if (!version_exists(version))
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

static void print_line(Diff *diff, const char *change, const Row *row)
{
	Buf *out = &diff->versions.listing->out;
	diff->different = true;
	if (diff->keyed) {
		buf_printf(out, "{\"change\":\"%s\",\"url\":", change);
		json_add_string(out, row->url);
		buf_add(out, S("}\n"));
		return;
	}
	buf_printf(out, "%s\t%.*s", change, FMT(row->url));
	if (str_eq(row->method, S("POST"))) {
		record_add(out, row->method);
		record_add(out, row->data);
	}
	buf_addc(out, '\n');
}

static void collect_items(Diff *diff, const Row *row)
{
	Versions *versions = &diff->versions;
	Version *earlier = &versions->earlier, *later = &versions->later;
	bool stands =
		is_unknown(versions) || (later->page.status && !versions_have_items(versions));
	bool one_run = earlier->rows == later->rows;
	page_items_of(&diff->keyed->reader, row);
	rows_use_previous(earlier->rows, one_run);
	keyed_add(diff->keyed, stands ? BEFORE | AFTER : BEFORE, earlier->rows, &earlier->page,
		  NULL);
	rows_use_previous(earlier->rows, false);
	if (!stands)
		keyed_add(diff->keyed, AFTER, later->rows, &later->page,
			  one_run ? NULL : earlier->rows);
}

static void compare(void *context, const Row *row)
{
	Diff *diff = context;
	Version *earlier = &diff->versions.earlier, *later = &diff->versions.later;
	if (reason_is(row->reason, WHY_DROPPED) && earlier->rows == later->rows) {
		diff->dropped += version_exists(earlier);
		return;
	}
	diff->stale += later->failing && !row->checking &&
		       (version_exists(earlier) || version_exists(later));
	diff->unprocessed +=
		later->row && later->row->unprocessed.n && diff->versions.by != BY_ITEMS;
	bool answered = later->row && str_listed(S("done failed"), ' ', later->row->state);
	if (diff->failures && answered && later->failing != earlier->failing)
		print_line(diff, later->failing ? "failing" : "recovered", row);
	if (diff->keyed) {
		collect_items(diff, row);
		return;
	}
	const char *change = change_of(&diff->versions);
	if (change)
		print_line(diff, change, row);
	if (change && diff->unified)
		print_changes(&diff->versions);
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
	Freshness freshness;
	must(state_settings(run->state, &settings) && state_counts(run->state, &counts) &&
	     freshness_read(run->state, &freshness));
	if (by != BY_ITEMS && opt_is(&settings, OPT_BODIES, "none"))
		die("the run '%s' has --bodies none, so it has no %s to compare; try --compare items",
		    name, by == BY_TEXT ? "text" : "bytes");
	options_free(&settings);
	figures_say_loss(&freshness);
	/* The changes of a pass are listed once, when it has ended well. */
	if (!options->operands.n && freshness.loss.n)
		die("no changes are listed until a pass ends well");
	if (!options->operands.n && freshness.unfinished)
		die("the pass is not finished, so no changes are listed yet; swim goes on with it");
	buf_free(&freshness.loss);
	if (counts_left(&counts))
		report("the run '%s' is not finished, so this list may change; URLs left: %lld",
		       name, (long long)counts_left(&counts));
	return !counts_left(&counts);
}

static Comparison read_comparison(const Options *options)
{
	bool of_text = reading_is_asked(options);
	bool of_items = opt_has(options, OPT_KEY) || opt_has(options, OPT_ITEM_NAME);
	Comparison by = opt_is(options, OPT_COMPARE, "text")    ? BY_TEXT
			: opt_is(options, OPT_COMPARE, "items") ? BY_ITEMS
								: BY_BYTES;
	if (!opt_has(options, OPT_COMPARE))
		by = of_items                                       ? BY_ITEMS
		     : of_text || opt_has(options, OPT_IGNORE_TEXT) ? BY_TEXT
								    : by;
	if (of_text && by != BY_TEXT)
		die_usage("--main, --content, --remove, --markdown and --convert are only for "
			  "--compare text");
	if (of_items && by != BY_ITEMS)
		die_usage("--key and --name are only for --compare items");
	if (opt_has(options, OPT_KEY) && opt_has(options, OPT_UNIFIED))
		die_usage(
			"--key prints each item before and after, and does not go with --unified");
	return by;
}

static bool finish_run(Listing *run, Versions *versions)
{
	listing_flush(run);
	if (versions->by == BY_ITEMS && !versions->saw_items)
		versions->saw_items = rows_have_items(run->rows);
	return listing_finish(run);
}

/* A kind that neither side has is a mistake if the run has others. */
static void check_kind(const Diff *diff, Listing *run)
{
	const Versions *versions = &diff->versions;
	if (versions->kind.n && !versions->saw_items && !(diff->keyed && diff->keyed->reader.count))
		must(rows_check_item_name(run->rows, versions->kind));
}

/* Returns whether all went well. */
static bool compare_all(Diff *diff, Options *options)
{
	Versions *versions = &diff->versions;
	Pairs pairs = {versions, compare, diff, 0};
	Listing first, second;
	bool ok = true;
	if (options->operands.n) {
		open_run(&first, options, options->operands.at[0], STATE_READ, versions->by);
		bool finished = open_run(&second, options, options->operands.at[1], STATE_PEEK,
					 versions->by);
		pairs_of_runs(&pairs, &first, &second, finished);
		check_kind(diff, &second);
		ok = finish_run(&second, versions);
	} else {
		open_run(&first, options, NULL, STATE_READ, versions->by);
		pairs_of_passes(&pairs, &first);
		check_kind(diff, &first);
	}
	ok &= finish_run(&first, versions);
	if (diff->dropped)
		report("%lld page%s left out, since the job has dropped %s seed",
		       (long long)diff->dropped, diff->dropped == 1 ? " is" : "s are",
		       diff->dropped == 1 ? "its" : "their");
	/* With --failures, each was listed on its first night. */
	if (!options->operands.n && !diff->failures)
		figures_say_stale(&(Freshness){.stale = diff->stale});
	else if (options->operands.n && diff->stale)
		report("%lld page%s no lasting answer in the second run", (long long)diff->stale,
		       diff->stale == 1 ? " gave" : "s gave");
	if (diff->unprocessed)
		report("%lld page%s not extracted, so new links may be missed; swim-ls --unprocessed lists them",
		       (long long)diff->unprocessed, diff->unprocessed == 1 ? " was" : "s were");
	if (pairs.unreached)
		report("%lld page%s not compared, since the links to %s are on pages that failed",
		       (long long)pairs.unreached, pairs.unreached == 1 ? " is" : "s are",
		       pairs.unreached == 1 ? "it" : "them");
	return ok;
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(DIFF, argc, argv, "[RUN1 RUN2]",
			  "List what is added, changed and gone, between two passes or two runs.");
	if (options->operands.n != 0 && options->operands.n != 2)
		die_usage("name two runs, or none to compare one (--run) with its previous fetch");
	KeyedItems keyed;
	Diff diff = {.versions = {read_comparison(options), opt_str(options, OPT_ITEM_NAME),
				  .reader = reading_start(options)},
		     .unified = opt_has(options, OPT_UNIFIED),
		     .failures = opt_has(options, OPT_FAILURES)};
	Versions *versions = &diff.versions;
	versions->reader->request.declared = false;
	versions->reader->compares_unread = true;
	ignored_start(&versions->ignored, options);
	if (opt_has(options, OPT_KEY))
		keyed_start(diff.keyed = &keyed, options);

	bool ok = compare_all(&diff, options);
	if (diff.keyed) {
		diff.different |= keyed_print(&keyed, &versions->ignored);
		keyed_free(&keyed);
	}
	if (versions->by == BY_ITEMS && !versions->saw_items && !diff.different)
		report("no page has items, so there is nothing to compare; try --compare text");
	stored_report(&versions->bodiless);
	reading_finish(versions->reader);
	ignored_free(&versions->ignored);
	buf_free(&versions->earlier.content);
	buf_free(&versions->later.content);
	return !ok ? EXIT_TROUBLE : diff.different ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
