/* swim-ls: lists a run's URLs as TSV, the chain that led to one, or broken links. */
#include "common/cli.h"
#include "common/figures.h"
#include "common/progress_line.h"
#include "link_check/link_check.h"
#include "ls/columns.h"
#include "ls/patterns.h"
#include "query/summary.h"
#include "record/record.h"

static int64_t print_selection(Listing *listing, Columns *columns)
{
	int64_t count = 0;
	for (const Row *row; (row = listing_next(listing)); count++)
		columns_print(columns, listing, row);
	return count;
}

static int64_t print_chain(Listing *listing, Columns *columns, const char *url)
{
	ARRAY(int64_t) chain = {0};
	const Row *row = rows_find(listing->rows, str_of(url));
	must(row);
	for (; row; row = rows_get(listing->rows, row->parent))
		PUSH(chain, row->id);
	for (size_t i = chain.n; i-- && (row = rows_get(listing->rows, chain.at[i]));)
		columns_print(columns, listing, row);
	free(chain.at);
	return (int64_t)chain.n;
}

typedef struct {
	Buf *out;
	bool texts;
	int64_t count;
} BrokenList;

static void print_link(void *context, const BadLink *link)
{
	BrokenList *list = context;
	progress_line_clear();
	if (link->unchecked) {
		report("unchecked (%s): %s%s%s", link->cause, link->target,
		       *link->page ? " on " : "", link->page);
		return;
	}
	field_add(list->out, str_of(link->cause));
	record_add(list->out, str_of(link->target));
	record_add(list->out, str_of(link->page));
	record_add(list->out, str_of(link->link));
	if (list->texts)
		record_add(list->out, str_of(link->text));
	buf_addc(list->out, '\n');
	cli_spill(list->out);
	list->count++;
}

static void report_unchecked(Listing *listing, const LinkCheck *check, const LinkMap *map)
{
	link_check_advise(map);
	if (check->allowed)
		report("%lld URL%s excluded or accepted", (long long)check->allowed,
		       check->allowed == 1 ? "" : "s");
	if (check->unread)
		report("unchecked (no-body): the anchors of the links on %lld page%s",
		       (long long)check->unread, check->unread == 1 ? "" : "s");
	figures_say_if_failed(listing->state);
	Summary summary;
	must(state_summary(listing->state, 0, &summary));
	if (counts_left(&summary.counts))
		report("unchecked (pending): %lld more; the crawl is not finished",
		       (long long)counts_left(&summary.counts));
	if (summary.unprocessed)
		report("unchecked (unprocessed): the links of %lld stored page%s",
		       (long long)summary.unprocessed, summary.unprocessed == 1 ? "" : "s");
	summary_free(&summary);
}

static int64_t print_broken(Listing *listing, const Options *options)
{
	Allowances allowances;
	if (!allowances_read(&allowances, options))
		die_usage("%s", failure());
	LinkMap map = {0};
	for (const Row *row; (row = listing_next(listing));) {
		StoredPage page = {0};
		rows_page(listing->rows, row, &page);
		link_map_add(&map, listing->rows, row, &page);
	}
	link_map_finish(&map);
	BrokenList list = {&listing->out, .texts = opt_has(options, OPT_LINK_TEXT)};
	LinkCheck check = {.anchors = opt_has(options, OPT_ANCHORS),
			   .texts = list.texts,
			   .canonicals = true,
			   .allowances = &allowances,
			   .take_link = print_link,
			   .context = &list,
			   .show_progress = progress_line_show};
	must(link_check_run(&check, &map, listing->rows));
	progress_line_clear();
	listing_flush(listing);
	report_unchecked(listing, &check, &map);
	allowances_free(&allowances);
	link_map_free(&map);
	return list.count;
}

static void refuse_selectors(const Options *options, OptionId mode)
{
	const char *name = option_table[mode].name;
	if (!opt_has(options, mode))
		return;
	if (options->operands.n)
		die_usage("unexpected argument '%s' with --%s", options->operands.at[0], name);
	if (opt_with(options, SELECTS))
		die_usage("--%s cannot go with --%s", name, opt_with(options, SELECTS));
	if (mode == OPT_WHY && opt_has(options, OPT_BROKEN))
		die_usage("--why cannot go with --broken");
}

int main(int argc, char **argv)
{
	const Options *options =
		cli_start(LS, argc, argv, "[URL...]", "List a run's URLs as tab-separated lines.");
	refuse_selectors(options, OPT_WHY);
	refuse_selectors(options, OPT_BROKEN);
	if (opt_has(options, OPT_BROKEN) && opt_has(options, OPT_COLUMNS))
		die_usage("--broken has columns of its own");
	if (opt_has(options, OPT_PATTERNS) &&
	    (opt_has(options, OPT_COLUMNS) || opt_has(options, OPT_WHY) ||
	     opt_has(options, OPT_BROKEN)))
		die_usage("--patterns cannot go with --columns, --why or --broken");
	if (opt_with(options, OF_BROKEN) && !opt_has(options, OPT_BROKEN))
		die_usage("--%s is only for --broken", opt_with(options, OF_BROKEN));
	Columns columns = columns_read(opt_str(options, OPT_COLUMNS));
	const char *why = opt_text(options, OPT_WHY);

	Listing listing = listing_start(options, 0, STATE_READ);
	int64_t count = opt_has(options, OPT_BROKEN)     ? print_broken(&listing, options)
			: opt_has(options, OPT_PATTERNS) ? patterns_print(&listing)
			: why                            ? print_chain(&listing, &columns, why)
							 : print_selection(&listing, &columns);
	columns_free(&columns);
	return listing_finish(&listing) && !(count && opt_has(options, OPT_FAIL_IF_ANY))
		       ? EXIT_SUCCESS
		       : EXIT_FAILURE;
}
