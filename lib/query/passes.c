#include "query/passes.h"

#include "base/when.h"
#include "state/run.h"

const char *pass_verdict(const Pass *pass)
{
	return !pass->ended ? "unfinished" : pass->loss ? "failed" : "good";
}

static void read_counts(Pass *pass, sqlite3_stmt *row)
{
	int64_t *counts[] = {&pass->pages, &pass->items, &pass->stale, &pass->broken};
	for (int i = 0; i < (int)COUNT(counts); i++)
		*counts[i] = column_int(row, i);
}

bool passes_read(State *state, bool counted, Passes *passes)
{
	enum { ORDINAL = 4, BEGAN, ENDED, KEPT, LOSS };
	Db *db = &state->db;
	*passes = (Passes){0};
	state_begin(state, false);
	SqlValue run = Int(run_id(state));
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT pages, items, stale, broken, number, began, ended, kept, loss "
			 "FROM pass WHERE run = ? ORDER BY number",
			 run);
	while (db_row(db, row)) {
		Str kept = column_str(row, KEPT), loss = column_str(row, LOSS);
		Pass pass = {column_int(row, ORDINAL), column_int(row, BEGAN),
			     column_int(row, ENDED),
			     .kept = str_eq(kept, S("all"))     ? KEPT_ALL
				     : str_eq(kept, S("items")) ? KEPT_ITEMS
								: KEPT_NOTHING,
			     .loss = loss.n ? str_dup(loss) : NULL};
		read_counts(&pass, row);
		PUSH(*passes, pass);
	}
	if (counted && passes->n) {
		row = db_query(
			db, "SELECT pages, items, stale, broken FROM present_counts WHERE run = ?",
			run);
		while (db_row(db, row))
			read_counts(&passes->at[passes->n - 1], row);
	}
	return state_commit(state);
}

void passes_free(Passes *passes)
{
	for (size_t i = 0; i < passes->n; i++)
		free(passes->at[i].loss);
	free(passes->at);
}

const Pass *passes_numbered(const Passes *passes, int64_t number)
{
	for (size_t i = 0; i < passes->n; i++)
		if (passes->at[i].number == number)
			return &passes->at[i];
	failure_set("there is no pass %lld; swim-status --passes lists them", (long long)number);
	return NULL;
}

static const Pass *last_good_by(const Passes *passes, Millis when)
{
	const Pass *found = NULL, *first = NULL;
	for (const Pass *pass = passes->at; pass < passes->at + passes->n; pass++) {
		first = !first && pass_is_good(pass) ? pass : first;
		found = pass_is_good(pass) && pass->ended <= when ? pass : found;
	}
	Buf ended = {0};
	if (!first) {
		failure_set("no pass has ended well yet");
	} else if (!found) {
		clock_format(&ended, first->ended);
		failure_set("that is before the first good pass, which ended at %s",
			    buf_cstr(&ended));
	}
	buf_free(&ended);
	return found;
}

const Pass *passes_named(const Passes *passes, Str when)
{
	int64_t number;
	Millis moment;
	if (str_to_int(when, &number) && when.n != S("20261225").n)
		return passes_numbered(passes, number);
	return when_parse(when, &moment) ? last_good_by(passes, moment) : NULL;
}

int64_t passes_at(const Passes *passes, const Pass *pass)
{
	return pass == &passes->at[passes->n - 1] ? 0 : pass->number;
}

bool passes_check_kept(const Passes *passes, const Pass *pass, Kept needed)
{
	long long number = pass->number;
	if (!pass->ended && passes_at(passes, pass))
		return fail("pass %lld was never finished, so it was not kept", number);
	if (pass->kept == KEPT_NOTHING)
		return fail("swim-drop has deleted pass %lld", number);
	return pass->kept >= needed ||
	       fail("swim-drop has deleted the pages of pass %lld, and kept only its items",
		    number);
}
