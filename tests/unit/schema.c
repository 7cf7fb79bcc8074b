/* Migrations, and the plans of the statements that a crawl runs for each page. */
#include "state/schema.h"

#include "pass/pass.h"
#include "query/rows.h"
#include "scratch.h"
#include "state/run.h"

static bool migrate(Scratch *scratch, const char *second, const char *third)
{
	const char *steps[] = {swim_schema.steps[0],
			       swim_schema.steps[1],
			       swim_schema.steps[2],
			       swim_schema.steps[3],
			       second,
			       third};
	Db db;
	bool ok = db_open(&db, buf_cstr(&scratch->path), SQLITE_OPEN_READWRITE) &&
		  schema_migrate(&db, &(Schema){steps, COUNT(steps), NULL}, -1);
	db_close(&db);
	return ok;
}

static void an_older_file_takes_each_missing_step_once(void)
{
	Scratch scratch;
	scratch_open(&scratch);
	Db *db = &scratch.state->db;
	scratch_seed(&scratch, S("http://a.test/"));
	for (int times = 0; times < 2; times++)
		CHECK(migrate(&scratch, "ALTER TABLE request ADD COLUMN more DEFAULT 1",
			      "UPDATE request SET more = more + 1"));
	CHECK(db_int(db, "PRAGMA user_version") == 6);
	CHECK(db_int(db, "SELECT count(*) FROM urls") == 1);
	CHECK(db_int(db, "SELECT more FROM request") == 2);
	scratch_close(&scratch);
}

static void a_migration_that_fails_changes_nothing(void)
{
	Scratch scratch;
	scratch_open(&scratch);
	scratch_seed(&scratch, S("http://a.test/"));
	CHECK(!migrate(&scratch, "DELETE FROM request", "UPDATE nothing SET x = 1"));
	CHECK(db_int(&scratch.state->db, "PRAGMA user_version") == 4);
	CHECK(db_int(&scratch.state->db, "SELECT count(*) FROM urls") == 1);
	scratch_close(&scratch);
}

static void a_statement_fails_if_its_arguments_do_not_fit_its_parameters(void)
{
	for (int count = 0; count <= 2; count++) {
		Scratch scratch;
		scratch_open(&scratch);
		Db *db = &scratch.state->db;
		int64_t got = count == 0   ? db_int(db, "SELECT ?")
			      : count == 1 ? db_int(db, "SELECT ?", Int(7))
					   : db_int(db, "SELECT ?", Int(7), Int(8));
		CHECK(db->failed == (count != 1) && got == (count == 1 ? 7 : 0));
		db->failed = false;
		scratch_close(&scratch);
	}
}

static void crawl_a_little(Scratch *scratch)
{
	Leased leased = {0};
	Buf out = {0};
	Outlook outlook;
	scratch_seed(scratch, S("http://a.test/"));
	for (int round = 0; round < 3; round++) {
		leased.jobs.n = out.n = 0;
		CHECK(lease_jobs(scratch->state, LEASE_STREAM, 10, &leased, &outlook) &&
		      outlook.leased);
		Record job;
		for (Str rest = buf_str(&leased.jobs);
		     rest.n && record_parse(&job, str_cut(&rest, '\n'));) {
			if (job.kind != RECORD_JOB)
				continue;
			Str id = job.field[F_ID];
			buf_printf(&out, "link\t%.*s\t/%d\nlink\t%.*s\t/\nlink\t%.*s\t//b.test/\n",
				   FMT(id), round, FMT(id), FMT(id));
			buf_printf(&out, "item\t%.*s\t-\t-\ta=1\n", FMT(id));
			buf_add(&out, S("host\t-\thttp://a.test\tfailures=0&robots=404\t-\t.\n"));
			scratch_answer(&out, &job, round < 2 ? 200 : 503, "-");
		}
		scratch_mark(scratch, buf_str(&out));
	}
	CHECK(lease_end(scratch->state, JOBS_CUT));
	buf_free(&leased.jobs);
	buf_free(&out);
}

/* Only tables with a row for each run, setting, pipeline or status may be read whole. */
static bool is_quick(Str step)
{
	if (str_contains(step, S("TEMP B-TREE")) || str_contains(step, S("AUTOMATIC")))
		return false;
	if (!str_eq(str_cut(&step, ' '), S("SCAN")))
		return true;
	return str_contains(step, S("seed_waiting")) || step.p[0] == '(' ||
	       str_listed(S("CONSTANT SUBQUERY pipeline p tally setting sqlite_master"), ' ',
			  str_cut(&step, ' '));
}

/* Checks the plans of the statements that have run since the last call, or only forgets them. */
static int check_plans(Scratch *scratch, bool forget)
{
	sqlite3 *sqlite = scratch->state->db.sqlite;
	int steps = 0;
	for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(sqlite, each));) {
		if (!sqlite3_stmt_status(each, SQLITE_STMTSTATUS_RUN, true) || forget)
			continue;
		char *sql = sqlite3_mprintf("EXPLAIN QUERY PLAN %s", sqlite3_sql(each));
		sqlite3_stmt *plan;
		CHECK(sqlite3_prepare_v2(sqlite, sql, -1, &plan, NULL) == SQLITE_OK);
		for (; sqlite3_step(plan) == SQLITE_ROW; steps++)
			if (!CHECK(is_quick(column_str(plan, 3))))
				printf("# %.*s in %s\n", FMT(column_str(plan, 3)),
				       sqlite3_sql(each));
		sqlite3_finalize(plan);
		sqlite3_free(sql);
	}
	return steps;
}

static void no_statement_of_a_crawl_scans_or_sorts_a_table_that_grows(void)
{
	Scratch scratch;
	scratch_open(&scratch);
	crawl_a_little(&scratch);
	CHECK(check_plans(&scratch, false) > 40);
	scratch_close(&scratch);
}

/* Answers the jobs that are due, and extracts the unchanged pages. Each gets an item of that data.
 */
static void answer_due(Scratch *scratch, int status, const char *data)
{
	Leased leased = {0};
	Buf out = {0}, pages = {0};
	Outlook outlook;
	CHECK(lease_jobs(scratch->state, LEASE_STREAM, 10, &leased, &outlook) && outlook.leased);
	Record record;
	for (Str rest = buf_str(&leased.jobs);
	     rest.n && record_parse(&record, str_cut(&rest, '\n'));)
		if (record.kind == RECORD_JOB)
			scratch_answer(&pages, &record, status, "ETag: 1");
	Rows *rows = rows_open(scratch->state, &(Options){0});
	for (size_t i = 0; i < leased.unchanged.n; i++) {
		const Row *row = rows_get(rows, leased.unchanged.at[i]);
		StoredPage page;
		CHECK(row && rows_page(rows, row, &page) &&
		      rows_add_record(rows, row, &page, &pages));
	}
	rows_close(rows);
	for (Str rest = buf_str(&pages); rest.n && record_parse(&record, str_cut(&rest, '\n'));) {
		Str id = record.field[F_ID];
		buf_printf(&out, "link\t%.*s\t/a\nitem\t%.*s\t-\t-\t%s\n%.*s\n", FMT(id), FMT(id),
			   data, FMT(record.line));
	}
	scratch_mark(scratch, buf_str(&out));
	free(leased.unchanged.at);
	buf_free(&leased.jobs);
	buf_free(&pages);
	buf_free(&out);
}

static void nor_does_one_that_a_later_pass_runs_for_each_page(void)
{
	Scratch scratch;
	scratch_open(&scratch);
	scratch_seed(&scratch, S("http://a.test/"));
	answer_due(&scratch, 200, "a=1");
	answer_due(&scratch, 200, "a=1");
	options_add(&scratch.options, OPT_AGAIN, S(""));
	state_begin(scratch.state, true);
	Run *run = run_current(scratch.state);
	pass_record(scratch.state, run);
	CHECK(pass_begin(scratch.state, run, &scratch.options, false) &&
	      state_commit(scratch.state));
	check_plans(&scratch, true);
	answer_due(&scratch, 304, "a=2");
	answer_due(&scratch, 200, "a=2");
	answer_due(&scratch, 304, "a=2");
	CHECK(check_plans(&scratch, false) > 40);
	CHECK(db_int(&scratch.state->db, "SELECT count(*) FROM items WHERE data LIKE '%2%'") == 1);
	scratch_close(&scratch);
}

int main(void)
{
	RUN(an_older_file_takes_each_missing_step_once);
	RUN(a_migration_that_fails_changes_nothing);
	RUN(a_statement_fails_if_its_arguments_do_not_fit_its_parameters);
	RUN(no_statement_of_a_crawl_scans_or_sorts_a_table_that_grows);
	RUN(nor_does_one_that_a_later_pass_runs_for_each_page);
	return check_done();
}
