/* swim-export: writes a run's items, pages or links in a format for other programs. */
#include "common/cli.h"
#include "common/figures.h"
#include "export/exporter.h"

#include <unistd.h>

#define TABLES "jsonl csv tsv"

static const struct {
	const char *subject, *formats;
	void (*run)(Exporter *exporter);
} jobs[] = {
	{"items", TABLES, export_items},    {"pages", TABLES, export_pages},
	{"links", TABLES, export_links},    {"pages", "warc", export_warc},
	{"pages", "files", export_files},   {"links", "dot", export_dot},
	{"pages", "mirror", export_mirror}, {"pages", "markdown", export_markdown},
	{"pages", "wacz", export_wacz},     {"pages", "sitemap", export_sitemap},
};

static size_t choose_job(const char *subject, Str format)
{
	if (!str_listed(S("items pages links"), ' ', str_of(subject)))
		die_usage("say first what to export: items, pages or links");
	const char *owner = NULL;
	for (size_t i = 0; i < COUNT(jobs); i++) {
		if (!str_listed(str_of(jobs[i].formats), ' ', format))
			continue;
		owner = jobs[i].subject;
		if (strcmp(owner, subject) == 0)
			return i;
	}
	die_usage("--format %.*s is for %s, not %s", FMT(format), owner, subject);
}

static void only_for(const Options *options, OptionId id, bool fits, const char *use)
{
	if (opt_has(options, id) && !fits)
		die_usage("--%s is only for %s", option_table[id].name, use);
}

static void check_usage(const Options *options, void (*run)(Exporter *exporter), TableFormat format)
{
	only_for(options, OPT_ITEM_NAME, run == export_items, "items");
	only_for(options, OPT_KEY, run == export_items, "items");
	only_for(options, OPT_HISTORY, opt_has(options, OPT_KEY), "items with --key");
	only_for(options, OPT_FIELDS,
		 run == export_items || run == export_pages || run == export_links,
		 "--format jsonl, csv or tsv");
	only_for(options, OPT_PREVIOUS, !opt_has(options, OPT_AT),
		 "the present pass, not with --at");
	for (OptionId id = 0; id < OPTION_COUNT; id++) {
		if (option_table[id].heading == HEADING_TEXT || id == OPT_EXEC_TIME ||
		    id == OPT_UNIQUE)
			only_for(options, id, run == export_pages || run == export_markdown,
				 "pages as jsonl, csv, tsv or markdown");
		if ((option_table[id].traits & SELECTS) && id != OPT_MATCH)
			only_for(options, id, !opt_has(options, OPT_HISTORY),
				 "one pass, not --history");
	}
	bool to_folder = run == export_files || run == export_mirror || run == export_markdown;
	only_for(options, OPT_FOLDER, to_folder || run == export_sitemap,
		 "pages --format files, mirror, markdown or sitemap");
	only_for(options, OPT_KEEP_FORMULAS, format != TABLE_JSONL, "--format csv or tsv");
	if (to_folder && !opt_has(options, OPT_FOLDER))
		die_usage("--format %s needs --folder DIR", opt_text(options, OPT_FORMAT));
	if (run == export_warc && isatty(STDOUT_FILENO))
		die_usage("will not write gzip to a terminal; add >FILE.warc.gz");
	if (run == export_wacz && isatty(STDOUT_FILENO))
		die_usage("will not write a zip file to a terminal; add >FILE.wacz");
}

/*
 * Says on stderr whatever keeps the export from being whole and current. A pass that has failed or
 * is not finished gives way to the last good one. Returns false if it has failed.
 */
static bool choose_pass(Listing *listing, const Options *options, Kept needed)
{
	Freshness freshness;
	Counts counts;
	must(freshness_read(listing->state, &freshness) && state_counts(listing->state, &counts));
	bool previous = opt_has(options, OPT_PREVIOUS), named = opt_has(options, OPT_AT);
	bool failed = freshness.loss.n && !previous && !named;
	const Pass *last_good = passes_numbered(&listing->passes, freshness.previous);
	if (previous && !last_good)
		die("the run '%s' has no earlier pass for --previous; swim --again begins a new one",
		    state_run_name(options));
	if (named)
		listing_choose_named(listing, options, OPT_AT, needed);
	else if (failed)
		report("this is the last good pass, since the latest lost too much: %.*s",
		       FMT(freshness.loss));
	else if (!previous && freshness.unfinished)
		report("this is the last good pass, since the latest is not finished; URLs left: %lld",
		       (long long)counts_left(&counts));
	else if (!previous && counts_left(&counts))
		report("the run '%s' is not finished; URLs left: %lld", state_run_name(options),
		       (long long)counts_left(&counts));
	if (!named && last_good && (failed || previous || freshness.unfinished))
		listing_choose(listing, last_good, NULL);
	const Pass *pass = listing->pass;
	if (!pass || !passes_at(&listing->passes, pass))
		figures_say_stale(&freshness);
	else if (pass->stale)
		report("%lld page%s stale in pass %lld", (long long)pass->stale,
		       pass->stale == 1 ? " was" : "s were", (long long)pass->number);
	buf_free(&freshness.loss);
	return !failed;
}

int main(int argc, char **argv)
{
	const Options *options =
		cli_start(EXPORT, argc, argv, "items|pages|links [URL...]",
			  "Write a run's items, pages or links for other programs.");
	Str format = opt_str(options, OPT_FORMAT);
	size_t job = choose_job(options->operands.n ? options->operands.at[0] : "", format);
	Exporter exporter = {.options = options};
	exporter.table = (Table){.format = str_eq(format, S("csv"))   ? TABLE_CSV
					   : str_eq(format, S("tsv")) ? TABLE_TSV
								      : TABLE_JSONL,
				 .keep_formulas = opt_has(options, OPT_KEEP_FORMULAS),
				 .for_terminal = isatty(STDOUT_FILENO),
				 .out = &exporter.listing.out};
	check_usage(options, jobs[job].run, exporter.table.format);
	field_list_start(&exporter.fields, options, OPT_FIELDS);
	for (size_t i = 0; i < exporter.fields.fields.n; i++)
		table_choose(&exporter.table, exporter.fields.fields.at[i].name);

	exporter.writes_text = jobs[job].run == export_markdown ||
			       opt_has(options, OPT_WITH_TEXT) || opt_has(options, OPT_COMMENTS) ||
			       reading_is_asked(options);
	if (exporter.writes_text || opt_has(options, OPT_UNIQUE))
		exporter.reader = reading_start(options);
	exporter.skips_originals = exporter.writes_text || opt_has(options, OPT_FOLDER) ||
				   jobs[job].run == export_sitemap;
	exporter.listing = listing_start(options, 1, STATE_READ);
	bool ok = choose_pass(&exporter.listing, options,
			      jobs[job].run == export_items ? KEPT_ITEMS : KEPT_ALL);
	jobs[job].run(&exporter);
	ok &= listing_finish(&exporter.listing);
	if (exporter.reader)
		reading_finish(exporter.reader);
	if (exporter.table.defused)
		report("put an apostrophe before %lld cell%s that a spreadsheet would run as a formula; "
		       "--keep-formulas leaves it out",
		       (long long)exporter.table.defused, exporter.table.defused == 1 ? "" : "s");
	table_free(&exporter.table);
	field_list_free(&exporter.fields);
	stored_report(&exporter.bodiless);
	if (exporter.bodiless.unwanted)
		report("no body was kept for %lld of these pages: each was only checked, or of "
		       "another --type",
		       (long long)exporter.bodiless.unwanted);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
