/* swim-check: has swim crawl a folder or a site, and prints each broken link with its line. */
#include "check/crawl_site.h"
#include "check/scratch.h"
#include "check/verdict.h"
#include "common/cli.h"
#include "common/listing.h"
#include "common/progress_line.h"
#include "frontier/tidy.h"
#include "http/media_type.h"
#include "http/status.h"
#include "query/summary.h"

#include <signal.h>

static void use_scratch_database(Options *options)
{
	char *folder = scratch_folder();
	Buf path = {0};
	buf_printf(&path, "%s/swim.db", folder);
	options_add(options, OPT_DB, buf_str(&path));
	buf_free(&path);
	free(folder);
}

/* A pass starts from all the run's seeds, so those of another site would be requested too. */
static void refuse_other_site(State *state, const Site *site, const Options *options)
{
	Rows *rows = rows_open(state, &(Options){0});
	const Row *first = rows_next(rows);
	Url typed = {0};
	url_parse_typed(&typed, str_of(options->operands.at[0]));
	if (first && (site->folder ? !str_eq(first->url, url_text(&site->local.at->prefix)) ||
					     !str_eq(first->rel, S(REL_FILE))
				   : !str_eq(first->url, url_text(&typed)) || first->rel.n))
		die_usage(
			"%s holds a crawl of another site, address or folder; use another -d or --run",
			state_path(options));
	url_free(&typed);
	must(rows_close(rows));
}

/* Looks at the database of -d. Returns whether its last pass was cut short. */
static bool look_at_last_check(const Site *site, const Options *options)
{
	State *state = tidy_open(options, STATE_PEEK);
	if (!state)
		return false;
	refuse_other_site(state, site, options);
	Counts counts;
	must(state_counts(state, &counts));
	state_close(state);
	return counts_left(&counts) > 0;
}

static void count_row(Verdict *verdict, const Row *row, const StoredPage *page)
{
	if (str_eq(row->state, S("skipped"))) {
		if (str_starts(row->url, S(NO_BASE "/")) &&
		    str_listed(S("scope excluded"), ' ', row->reason))
			verdict->hostless++;
		else if (str_eq(row->reason, S("scope")))
			verdict->outside++;
		else if (str_listed(S("excluded logout"), ' ', row->reason))
			verdict->excluded++;
	} else if (str_listed(S("pending running"), ' ', row->state) || row->unprocessed.n) {
		++*(row->checking ? &verdict->unchecked : &verdict->unread);
	} else {
		verdict->requested++;
		verdict->pages +=
			!row->checking && status_ok(row->status) && media_type_is_html(page->type);
	}
}

static int judge(const Site *site, Options *options, Allowances *allowances)
{
	Verdict verdict;
	verdict_start(&verdict, site, options, allowances);
	Options database = {0};
	options_add(&database, OPT_DB, opt_str(options, OPT_DB));
	options_add(&database, OPT_RUN, opt_str(options, OPT_RUN));
	Listing listing = listing_start(&database, 0, STATE_READ);
	LinkMap map = {0};
	for (const Row *row; (row = listing_next(&listing));) {
		StoredPage page = {0};
		rows_page(listing.rows, row, &page);
		count_row(&verdict, row, &page);
		link_map_add(&map, listing.rows, row, &page);
	}
	link_map_finish(&map);

	LinkCheck check = {.show_progress = progress_line_show,
			   .anchors = true,
			   .texts = true,
			   .allowances = allowances,
			   .read_body = verdict_read,
			   .take_page = verdict_add_page,
			   .context = &verdict};
	link_check_run(&check, &map, listing.rows);
	progress_line_clear();
	listing_finish(&listing);
	link_check_advise(&map);
	int status = verdict_finish(&verdict, &check);
	link_map_free(&map);
	options_free(&database);
	return status;
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(CHECK, argc, argv, "FOLDER | URL...",
			  "Check the links, assets and anchors of a built or a live site.\n"
			  "It keeps a database only if -d is given.");
	bool kept = opt_typed(options, OPT_DB);
	if (!kept && opt_has(options, OPT_SPARE_FOR))
		die_usage("--older-than needs -d, which keeps the last check");
	Allowances allowances;
	if (!allowances_read(&allowances, options))
		die_usage("%s", failure());
	allowances.hidden = S(NO_BASE);
	Site site = site_open(options);
	signal(SIGCHLD, SIG_DFL);
	if (!kept)
		use_scratch_database(options);

	/* The rest of a pass that was cut short would not show what has changed since. */
	if (kept && look_at_last_check(&site, options)) {
		crawl_site(&site, options, &allowances, kept);
		if (look_at_last_check(&site, options))
			die("the last check in %s cannot be finished now, so no new one can begin",
			    state_path(options));
	}
	int status = crawl_site(&site, options, &allowances, kept);
	buf_free(&site.seeds);
	/* After any other status, swim has said what went wrong. */
	status = status == EXIT_SUCCESS || status == EXIT_AGAIN ? judge(&site, options, &allowances)
								: EXIT_USAGE;
	site_free(&site);
	allowances_free(&allowances);
	return status;
}
