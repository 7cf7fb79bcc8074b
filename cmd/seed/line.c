#include "seed/line.h"

#include "common/cli.h"
#include "common/seed_list.h"
#include "common/stage.h"
#include "frontier/settings.h"
#include "pass/pass.h"
#include "state/run.h"

typedef struct {
	State *state;
	const Options *given;
	SeedCounts *counts;
} Line;

static void add_batch(void *context, const SeedLine *seeds, size_t count)
{
	Line *line = context;
	seed_add_to_line(line->state, line->given, seeds, count, line->counts);
}

static bool has_use(const Options *options, const Given *wanted)
{
	EACH_OPTION (use, options, wanted->id)
		if (strcmp(use->value, wanted->value) == 0)
			return true;
	return false;
}

/* Appends the uses of `a` that `b` lacks. */
static void add_difference(Buf *out, const char *heading, const Options *a, const Options *b)
{
	for (size_t i = 0; i < a->given.n; i++) {
		if (has_use(b, &a->given.at[i]) || a->given.at[i].id == OPT_AUTH_ORIGIN)
			continue;
		buf_add(out, str_of(heading));
		heading = "";
		shell_add_option(out, &a->given.at[i]);
	}
}

static void add_seeds(Buf *out, const char *verb, int64_t count, Str example)
{
	if (count)
		buf_printf(out, "; it has %s %s%.*s", verb, count > 1 ? "the seeds " : "the seed ",
			   FMT(example));
	if (count > 1)
		buf_printf(out, " and %lld more", (long long)count - 1);
}

/* Takes away the seeds that only the last line had, and says so in `changes`. */
static void drop_seeds(State *state, const Run *run, Buf *changes)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id), old = Int(IN_LAST_LINE);
	sqlite3_stmt *row = db_query(
		db, "SELECT count(*), min(url) FROM request r WHERE" IN_PASS "AND in_line = ?2", id,
		old);
	while (db_row(db, row))
		add_seeds(changes, "dropped", column_int(row, 0), column_str(row, 1));
	int64_t dropped = db_run(db,
				 "UPDATE request AS r SET seed = 0, in_line = NULL WHERE" IN_PASS
				 "AND in_line = ?2",
				 id, old);
	db_run(db, "UPDATE run SET seeds_dropped = seeds_dropped + ?2 WHERE id = ?1", id,
	       Int(dropped));
	db_run(db, "UPDATE request AS r SET in_line = ?2 WHERE" IN_PASS "AND in_line", id, old);
}

static void refuse_other_job(const Options *given, const SeedCounts *counts, bool had_line)
{
	bool empty = !counts->added && !counts->known;
	if (!had_line || (!empty && (counts->kept || settings_accept_all(given))))
		return;
	die_usage(
		"%s, so nothing was changed in the run '%s' of %s. For another job, name another "
		"database with -d, or another --run. To replace all its seeds, add --max-loss 100 once",
		empty ? "the list of URLs is empty"
		      : "this command keeps none of the seeds of the last one with --again",
		state_run_name(given), state_path(given));
}

int64_t line_replace(State *state, const Options *given, SeedCounts *counts)
{
	Db *db = &state->db;
	state_begin(state, true);
	Run *run = run_named(state, str_of(state->run_name), true);
	must(run);
	SqlValue id = Int(run->id);
	bool existed = db_int(db, "SELECT 1 FROM request r WHERE" IN_PASS, id),
	     had_line = db_int(db, "SELECT 1 FROM request r WHERE" IN_PASS "AND in_line", id);
	Options before = settings_merged(&run->settings, &(Options){0});
	pass_record(state, run);
	Buf changes = {0};
	if (settings_apply(state, run, given))
		buf_add(&changes, S("; its headers are others"));
	add_difference(&changes, "; it has gained", &run->settings, &before);
	add_difference(&changes, "; it has lost", &before, &run->settings);

	int64_t refused = seed_list_read(
		&(SeedReader){add_batch, &(Line){state, given, counts}, false}, given);
	must(state_ok(state));
	refuse_other_job(given, counts, had_line);
	add_seeds(&changes, "gained", counts->gained, buf_str(&counts->first_gained));
	if (counts->redefined)
		buf_printf(&changes,
			   "; %lld of its seeds %s another handler, arguments or priority",
			   (long long)counts->redefined, counts->redefined == 1 ? "has" : "have");
	drop_seeds(state, run, &changes);
	pass_begin(state, run, given, existed && changes.n);
	must(state_commit(state));

	if (existed && changes.n)
		report("the job has changed:%s", buf_cstr(&changes) + 1);
	buf_free(&changes);
	buf_free(&counts->first_gained);
	options_free(&before);
	return refused;
}
