/* swim-report: prints what needs fixing on a crawled site, as one HTML file or as TSV. */
#include "common/cli.h"
#include "common/figures.h"
#include "export/table.h"
#include "report/html_report.h"
#include "report/inspect.h"

static void print_tsv(Buf *out, const Audit *audit)
{
	static const char *const columns[FIELD_COUNT] = {"url", "detail", "page", "text", "target"};
	Table table = {.format = TABLE_TSV, .out = out};
	table_add_column(&table, S("finding"));
	for (size_t field = 0; field < FIELD_COUNT; field++)
		table_add_column(&table, str_of(columns[field]));
	table_header(&table);
	for (FindingKind kind = 0; kind < FOUND_KINDS; kind++) {
		for (sqlite3_stmt *row = audit_list(audit, kind); db_row(audit->db, row);
		     cli_spill(out)) {
			table_set(&table, S("finding"), str_of(finding_names[kind]));
			for (int field = 0; field < FIELD_COUNT; field++)
				table_set(&table, str_of(columns[field]), column_str(row, field));
			table_end_line(&table);
		}
	}
	table_free(&table);
	if (counts_left(&audit->summary.counts))
		report("the crawl is not finished, so these findings are incomplete");
	if (audit->began && !audit->has_assets)
		report("assets were not checked: images, scripts and styles need a crawl with --assets");
	if (audit->unknown_canonicals)
		report("the canonical URL of %lld of the pages is unchecked; see --check-external",
		       (long long)audit->unknown_canonicals);
	if (audit->unread)
		report("no body was kept for %lld of the pages, so their titles, duplicates and "
		       "anchors are unchecked",
		       (long long)audit->unread);
}

static void compare_with_last_pass(Audit *audit, Listing *listing)
{
	if (!audit->freshness.previous || counts_left(&audit->summary.counts))
		return;
	Audit before = {audit->db, .earlier = true};
	listing_rewind(listing);
	rows_use_previous(listing->rows, true);
	inspect_run(&before, listing);
	audit_compare(audit);
	audit_free(&before);
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(REPORT, argc, argv, NULL,
					   "Print a report on a crawled site, as one HTML file.");
	Listing listing = listing_start(options, 0, STATE_READ);
	Db findings;
	must(audit_open(&findings));
	Audit audit = {&findings, .run = str_dup(str_of(state_run_name(options)))};
	inspect_run(&audit, &listing);
	compare_with_last_pass(&audit, &listing);
	rows_pause(listing.rows);
	must(passes_read(listing.state, true, &audit.passes));
	figures_say_loss(&audit.freshness);
	figures_say_stale(&audit.freshness);
	bool ok = listing_finish(&listing);

	Buf out = {0};
	if (opt_is(options, OPT_REPORT_FORMAT, "tsv"))
		print_tsv(&out, &audit);
	else
		report_write_html(&out, &audit);
	must(!findings.failed);
	cli_finish(&out);
	audit_free(&audit);
	db_close(&findings);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
