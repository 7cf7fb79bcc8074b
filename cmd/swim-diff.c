/* swim-diff: lists the pages or items added, changed and gone, between two passes or two runs. */
#include "base/json.h"
#include "common/cli.h"
#include "common/figures.h"
#include "diff/keyed.h"
#include "diff/pairs.h"
#include "diff/sides.h"
#include "diff/unified.h"
#include "http/status.h"
#include "record/record.h"
#include "state/reasons.h"

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

typedef struct {
	Versions versions;
	KeyedItems *keyed; /* NULL without --key */
	bool unified, failures, different;
	int64_t dropped; /* pages that only a dropped seed led to */
	int64_t stale, unprocessed;
	int64_t emptied; /* pages on which --content has stopped matching */
	Buf one_emptied;
	Buf url; /* of the present page, as --map has it read */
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
		return status_ok(before) || versions->absent ? "gone" : "changed";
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
	if (diff->keyed && !diff->unified) {
		buf_printf(out, "{\"change\":\"%s\",\"url\":", change);
		json_add_string(out, buf_str(&diff->url));
		buf_add(out, S("}\n"));
		return;
	}
	buf_printf(out, "%s\t%.*s", change, FMT(diff->url));
	if (str_eq(row->method, S("POST"))) {
		record_add(out, row->method);
		record_add(out, row->data);
	}
	buf_addc(out, '\n');
}

static void compare_page(Diff *diff, const Row *row)
{
	ContentState content = versions_find_content(&diff->versions);
	if (content == CONTENT_LOST || (content == CONTENT_BACK && diff->failures))
		print_line(diff, content == CONTENT_LOST ? "failing" : "recovered", row);
	if (content == CONTENT_LOST || content == CONTENT_STILL_LOST) {
		diff->emptied++;
		buf_set(&diff->one_emptied, row->url);
		return;
	}
	const char *change = change_of(&diff->versions);
	if (change)
		print_line(diff, change, row);
	if (change && diff->unified)
		print_changes(&diff->versions);
}

static void compare(void *context, const Row *row)
{
	Diff *diff = context;
	Versions *versions = &diff->versions;
	Version *earlier = &versions->earlier, *later = &versions->later;
	Buf mapped = {0};
	buf_set(&diff->url, url_map_address(&versions->map, row->url, &mapped));
	if (earlier->row)
		url_map_address(&versions->map, earlier->row->url, &mapped);
	buf_free(&mapped);
	versions->filter = filters_for(&versions->filters, buf_str(&diff->url));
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
	if (diff->keyed)
		keyed_collect(diff->keyed, row,
			      is_unknown(versions) ||
				      (later->page.status && !versions_have_items(versions)));
	else
		compare_page(diff, row);
}

static void see_items(void *diff, const Row *row)
{
	(void)row;
	versions_see_items(&((Diff *)diff)->versions);
}

static Comparison read_comparison(const Options *options)
{
	bool of_text = reading_is_asked(options);
	bool of_lines = opt_has(options, OPT_IGNORE_TEXT) || opt_has(options, OPT_IGNORE_ORDER);
	bool of_items = opt_has(options, OPT_KEY) || opt_has(options, OPT_ITEM_NAME) ||
			opt_has(options, OPT_FIELDS);
	Comparison by = opt_is(options, OPT_COMPARE, "text")    ? BY_TEXT
			: opt_is(options, OPT_COMPARE, "items") ? BY_ITEMS
								: BY_BYTES;
	if (!opt_has(options, OPT_COMPARE))
		by = of_items ? BY_ITEMS : of_text || of_lines ? BY_TEXT : by;
	if (of_text && by != BY_TEXT)
		die_usage("--main, --content, --remove, --markdown and --convert are only for "
			  "--compare text");
	if (of_items && by != BY_ITEMS)
		die_usage("--key, --name and --fields are only for --compare items");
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

static void go_through(Pairs *pairs, Sides *sides)
{
	if (sides->apart)
		pairs_of_runs(pairs, &sides->first, &sides->second, sides->finished);
	else
		pairs_of_passes(pairs, &sides->second);
}

/* Returns whether all went well. */
static bool compare_all(Diff *diff, Options *options)
{
	Versions *versions = &diff->versions;
	Sides sides;
	sides_open(&sides, options, versions->by);
	if (versions->by == BY_ITEMS && !diff->keyed) {
		go_through(&(Pairs){versions, see_items, diff, 0}, &sides);
		counted_settle(&versions->counted);
	}
	Pairs pairs = {versions, compare, diff, 0};
	go_through(&pairs, &sides);
	check_kind(diff, &sides.second);
	bool ok = finish_run(&sides.second, versions);
	if (sides.apart)
		ok &= finish_run(&sides.first, versions);
	if (diff->emptied)
		report("--content no longer matches on %lld page%s, such as %.*s, so no change there is seen",
		       (long long)diff->emptied, diff->emptied == 1 ? "" : "s",
		       FMT(diff->one_emptied));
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
				  .absent = false},
		     .unified = opt_has(options, OPT_UNIFIED),
		     .failures = opt_has(options, OPT_FAILURES)};
	Versions *versions = &diff.versions;
	filters_start(&versions->filters, options);
	counted_start(&versions->counted, options);
	url_map_start(&versions->map, options);
	if (opt_has(options, OPT_KEY))
		keyed_start(diff.keyed = &keyed, options, versions);

	bool ok = compare_all(&diff, options);
	if (diff.keyed) {
		diff.different |= keyed_print(&keyed, diff.unified);
		keyed_free(&keyed);
	}
	if (versions->by == BY_ITEMS && !versions->saw_items && !diff.different)
		report("no page has items, so there is nothing to compare; try --compare text");
	stored_report(&versions->bodiless);
	filters_finish(&versions->filters);
	counted_free(&versions->counted);
	url_map_finish(&versions->map);
	buf_free(&diff.url);
	buf_free(&diff.one_emptied);
	buf_free(&versions->earlier.content);
	buf_free(&versions->later.content);
	return !ok ? EXIT_TROUBLE : diff.different ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
