/* swim-ls: lists a run's URLs as TSV, the chain that led to one, or broken links. */
#include "common/cli.h"
#include "common/listing.h"
#include "record/record.h"
#include "state/read/summary.h"

#define COLUMN_NAMES                                                                               \
	"url,state,status,depth,parent,tries,reason,handler,args,priority,rel,type,size,created,updated"
typedef enum {
	COLUMN_URL,
	COLUMN_STATE,
	COLUMN_STATUS,
	COLUMN_DEPTH,
	COLUMN_PARENT,
	COLUMN_TRIES,
	COLUMN_REASON,
	COLUMN_HANDLER,
	COLUMN_ARGS,
	COLUMN_PRIORITY,
	COLUMN_REL,
	COLUMN_TYPE,
	COLUMN_SIZE,
	COLUMN_CREATED,
	COLUMN_UPDATED
} Column;

typedef ARRAY(Column) Columns;

static Columns read_columns(Str list)
{
	Columns columns = {0};
	while (list.n) {
		Str name = str_trim(str_cut(&list, ',')), names = S(COLUMN_NAMES);
		Column column = 0;
		for (; !str_eq(str_cut(&names, ','), name); column++)
			if (!names.n)
				die_usage("-o: '%.*s' is not one of " COLUMN_NAMES, FMT(name));
		PUSH(columns, column);
	}
	return columns;
}

static void add_cell(Listing *listing, const Row *row, Column column)
{
	Buf *out = &listing->out;
	StoredPage page = {0};
	if (column == COLUMN_TYPE || column == COLUMN_SIZE)
		rows_page(listing->rows, row, &page);
	const Str texts[COLUMN_UPDATED] = {
		[COLUMN_URL] = row->url,       [COLUMN_STATE] = row->state,
		[COLUMN_REASON] = row->reason, [COLUMN_HANDLER] = row->handler,
		[COLUMN_ARGS] = row->args,     [COLUMN_REL] = row->rel,
		[COLUMN_TYPE] = page.type};
	if (column == COLUMN_CREATED || column == COLUMN_UPDATED)
		clock_format(out, column == COLUMN_CREATED ? row->created : row->updated);
	else if (column == COLUMN_PARENT)
		field_add(out, rows_url(listing->rows, row->parent));
	else if (column == COLUMN_STATUS && row->status >= 0)
		buf_add_int(out, row->status);
	else if (column == COLUMN_DEPTH)
		buf_add_int(out, row->depth);
	else if (column == COLUMN_TRIES)
		buf_add_int(out, row->tries);
	else if (column == COLUMN_PRIORITY)
		buf_add_int(out, row->priority);
	else if (column == COLUMN_SIZE && page.body)
		buf_add_int(out, page.size);
	else
		field_add(out, texts[column]);
}

static void print_row(Listing *listing, const Columns *columns, const Row *row)
{
	for (size_t i = 0; i < columns->n; i++) {
		add_cell(listing, row, columns->at[i]);
		buf_addc(&listing->out, i + 1 < columns->n ? '\t' : '\n');
	}
}

static int64_t print_selection(Listing *listing, const Columns *columns)
{
	int64_t count = 0;
	for (const Row *row; (row = listing_next(listing)); count++)
		print_row(listing, columns, row);
	return count;
}

static int64_t print_chain(Listing *listing, const Columns *columns, const char *url)
{
	ARRAY(int64_t) chain = {0};
	const Row *row = rows_find(listing->rows, str_of(url));
	must(row);
	for (; row; row = rows_get(listing->rows, row->parent))
		PUSH(chain, row->id);
	for (size_t i = chain.n; i-- && (row = rows_get(listing->rows, chain.at[i]));)
		print_row(listing, columns, row);
	free(chain.at);
	return (int64_t)chain.n;
}

typedef struct {
	Buf *out, unchecked;
	int64_t count;
} Report;

static void add_broken(void *context, const Broken *link)
{
	Report *links = context;
	if (link->unchecked) {
		buf_printf(&links->unchecked, "unchecked (%.*s): %.*s%s%.*s\n", FMT(link->cause),
			   FMT(link->target), link->page.n ? " on " : "", FMT(link->page));
		return;
	}
	field_add(links->out, link->cause);
	record_add(links->out, link->target);
	record_add(links->out, link->page);
	record_add(links->out, link->link);
	buf_addc(links->out, '\n');
	links->count++;
}

static int64_t print_broken(Listing *listing)
{
	Report links = {.out = &listing->out};
	Summary summary;
	must(state_broken(listing->state, add_broken, &links) &&
	     state_summary(listing->state, 0, &summary));
	listing_flush(listing);
	for (Str rest = buf_str(&links.unchecked); rest.n;) {
		Str line = str_cut(&rest, '\n');
		report("%.*s", FMT(line));
	}
	if (counts_left(&summary.counts))
		report("unchecked (pending): %lld more; the crawl is not finished",
		       (long long)counts_left(&summary.counts));
	if (summary.unprocessed)
		report("unchecked (unprocessed): the links of %lld stored page%s",
		       (long long)summary.unprocessed, summary.unprocessed == 1 ? "" : "s");
	summary_free(&summary);
	buf_free(&links.unchecked);
	return links.count;
}

static void refuse_selectors(const Options *options, OptionId mode)
{
	static const OptionId others[] = {OPT_STATE,       OPT_STATUS, OPT_MATCH, OPT_OLDER_THAN,
					  OPT_UNPROCESSED, OPT_WHY,    OPT_BROKEN};
	const char *name = option_table[mode].name;
	if (!opt_has(options, mode))
		return;
	if (options->operands.n)
		die_usage("unexpected argument '%s' with --%s", options->operands.at[0], name);
	for (size_t i = 0; i < COUNT(others); i++)
		if (others[i] != mode && opt_has(options, others[i]))
			die_usage("--%s cannot go with --%s", name, option_table[others[i]].name);
}

int main(int argc, char **argv)
{
	const Options *options =
		cli_start(LS, argc, argv, "[URL...]", "List a run's URLs as tab-separated lines.");
	refuse_selectors(options, OPT_WHY);
	refuse_selectors(options, OPT_BROKEN);
	if (opt_has(options, OPT_BROKEN) && opt_has(options, OPT_COLUMNS))
		die_usage("--broken has columns of its own");
	Columns columns = read_columns(opt_str(options, OPT_COLUMNS));
	const char *why = opt_text(options, OPT_WHY);

	Listing listing = listing_start(options, 0, STATE_READ);
	int64_t count = opt_has(options, OPT_BROKEN) ? print_broken(&listing)
			: why                        ? print_chain(&listing, &columns, why)
						     : print_selection(&listing, &columns);
	free(columns.at);
	return listing_finish(&listing) && !(count && opt_has(options, OPT_FAIL_IF_ANY))
		       ? EXIT_SUCCESS
		       : EXIT_FAILURE;
}
