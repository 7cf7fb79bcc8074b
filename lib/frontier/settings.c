#include "frontier/settings.h"

#include "base/json.h"
#include "frontier/decision.h"
#include "frontier/sitemaps.h"
#include "http/status.h"
#include "record/keys.h"
#include "state/run.h"

void settings_add_implied(Options *given)
{
	if (opt_with(given, RENDERS) && !opt_has(given, OPT_RENDER))
		options_add(given, OPT_RENDER, S(""));
	if (opt_has(given, OPT_RENDER) && !opt_has(given, OPT_HASH_ROUTES))
		options_add(given, OPT_HASH_ROUTES, S(""));
	if (opt_has(given, OPT_CHECK_EXTERNAL) && !opt_has(given, OPT_FILTER))
		options_add(given, OPT_CANONICALS, S(""));
}

static bool is_setting(OptionId id)
{
	return id < OPTION_COUNT && (option_table[id].traits & (REMEMBERED | NEEDED));
}

static OptionId forgotten(const Given *use)
{
	return option_named(str_of(use->value + strspn(use->value, "-")), SWIM);
}

static bool check_data(const Options *given)
{
	Str json = opt_str(given, OPT_DATA_JSON), form = opt_str(given, OPT_DATA);
	if (json.n && form.n)
		return fail("give --data or --data-json, not both");
	if (json.n + form.n > DATA_LIMIT)
		return fail("a request's data may be %d KiB at most", DATA_LIMIT >> 10);
	if (str_starts(form, S("@")) || str_starts(json, S("@")))
		return fail(
			"data is not read from a file; write \"$(cat FILE)\" in place of @FILE");
	return !json.n || json_check(json) || fail("--data-json: %s", failure());
}

static bool check_expect(const Options *given)
{
	Pattern pattern;
	if (!opt_has(given, OPT_EXPECT))
		return true;
	if (!pattern_compile(&pattern, opt_text(given, OPT_EXPECT), 0))
		return fail("--expect: %s", failure());
	pattern_free(&pattern);
	return true;
}

bool settings_check(const Options *given)
{
	EACH_OPTION (use, given, OPT_FORGET)
		if (!is_setting(forgotten(use)))
			return fail("--forget: a run remembers no option '%s'", use->value);
	Str retry_on = opt_str(given, OPT_RETRY_ON);
	if (!str_listed(S("all none"), ' ', retry_on) && !status_list_check(retry_on))
		return fail("--retry-on: %s", failure());
	if (opt_with(given, OF_NEW_PASS) && !opt_has(given, OPT_AGAIN))
		return fail("--%s is about a new pass, so it needs --again",
			    opt_with(given, OF_NEW_PASS));
	if (!check_data(given) || !check_expect(given))
		return false;
	Scope scope;
	bool ok = scope_init(&scope, given);
	scope_free(&scope);
	return ok;
}

bool settings_is_line(const Options *given)
{
	return opt_has(given, OPT_AGAIN) && given->operands.n;
}

bool settings_accept_all(const Options *given)
{
	return opt_number(given, OPT_MAX_LOSS) >= 100;
}

bool settings_is_rule(OptionId id)
{
	return (option_table[id].programs & EXTRACT) && (option_table[id].traits & MANY);
}

static void add_setting(Options *settings, const Given *use, bool in_line)
{
	const Option *option = &option_table[use->id];
	Str value = str_of(use->value);
	/* The folder of --local follows its prefix. */
	size_t start = use->id == OPT_LOCAL ? MIN(str_find(value, '=') + 1, value.n) : 0;
	char *path = option->traits & PATH ? realpath(use->value + start, NULL) : NULL;
	Buf absolute = {0};
	buf_printf(&absolute, "%.*s%s", (int)start, use->value, path ? path : use->value + start);
	bool hidden = (option->traits & SECRET) && option->type != FLAG;
	options_copy(settings, &(Given){.id = use->id,
					.value = hidden ? "..." : buf_cstr(&absolute),
					.in_line = in_line});
	buf_free(&absolute);
	free(path);
}

static bool is_replaced(const Given *stored, const Options *given)
{
	if (stored->id == OPT_MAX_LOSS && settings_accept_all(given))
		return false;
	if (stored->in_line && settings_is_line(given) &&
	    !(option_table[stored->id].traits & NEEDED))
		return true;
	for (size_t i = 0; i < given->given.n; i++) {
		const Given *use = &given->given.at[i];
		if (use->id == stored->id ||
		    (settings_is_rule(use->id) && settings_is_rule(stored->id)) ||
		    (use->id == OPT_FORGET && forgotten(use) == stored->id))
			return true;
	}
	return false;
}

Options settings_merged(const Options *stored, const Options *given)
{
	Options settings = {0};
	for (size_t i = 0; i < stored->given.n; i++)
		if (!is_replaced(&stored->given.at[i], given))
			options_copy(&settings, &stored->given.at[i]);
	for (size_t i = 0; i < given->given.n; i++) {
		const Given *use = &given->given.at[i], *old = options_next(stored, use->id, NULL);
		if (is_setting(use->id) && !(use->id == OPT_MAX_LOSS && settings_accept_all(given)))
			add_setting(&settings, use,
				    settings_is_line(given) || (old && old->in_line));
	}
	return settings;
}

bool settings_change_findings(const Options *a, const Options *b)
{
	bool differ = opt_differs(a, b, OPT_FILTER);
	for (OptionId id = 0; id < OPTION_COUNT; id++)
		differ |= (option_table[id].programs & EXTRACT) && is_setting(id) &&
			  !(option_table[id].traits & TUNES) && opt_differs(a, b, id);
	return differ;
}

static void queue_all_sitemaps(State *state, Run *run)
{
	Buf seeds = {0};
	sqlite3_stmt *row = db_query(
		&state->db, "SELECT url FROM request r WHERE run = ? AND seed AND NOT " NOT_FOUND,
		Int(run->id));
	while (db_row(&state->db, row))
		buf_printf(&seeds, "%.*s\n", FMT(column_str(row, 0)));
	Frontier frontier = {.state = state};
	Url seed = {0};
	for (Str rest = buf_str(&seeds); rest.n;)
		if (url_parse(&seed, str_cut(&rest, '\n'), NULL, S("")))
			sitemaps_queue(&frontier, run, &seed);
	url_free(&seed);
	frontier_free(&frontier);
	buf_free(&seeds);
}

static void apply_to_queue(State *state, Run *run, const Options *old)
{
	if (opt_differ_in(old, &run->settings, BOUNDS))
		decision_review_all(state, run, opt_differs(old, &run->settings, OPT_SCOPE));
	if (opt_differs(old, &run->settings, OPT_NO_ROBOTS) ||
	    opt_differs(old, &run->settings, OPT_USER_AGENT))
		decision_review_refused(state, run, WHY_ROBOTS);
	if (opt_differs(old, &run->settings, OPT_ALLOW_PRIVATE) ||
	    opt_differs(old, &run->settings, OPT_PUBLIC_ONLY))
		decision_review_refused(state, run, WHY_PRIVATE);
	if (opt_differs(old, &run->settings, OPT_FOLLOW_LOGOUT) ||
	    opt_differ_in(old, &run->settings, COOKIES))
		decision_review_refused(state, run, WHY_LOGOUT);
	if (opt_has(&run->settings, OPT_SITEMAPS) && !opt_has(old, OPT_SITEMAPS))
		queue_all_sitemaps(state, run);
}

/* A server may answer by any header, and so a page that was asked for with others is outdated. */
static bool note_headers(State *state, const Run *run, const Options *given, const Options *old)
{
	Db *db = &state->db;
	Buf text = {0};
	buf_add(&text, str_of(run->token));
	EACH_OPTION (use, given, OPT_HEADER)
		buf_printf(&text, "\n%s", use->value);
	/* So few bits tell nobody a secret. */
	SqlValue id = Int(run->id), hash = Int((uint16_t)str_hash(buf_str(&text)));
	buf_free(&text);
	bool others = opt_has(given, OPT_HEADER) && opt_has(old, OPT_HEADER) &&
		      db_int(db, "SELECT headers_hash != ?2 FROM run WHERE id = ?1", id, hash);
	if (opt_has(given, OPT_HEADER))
		db_run(db, "UPDATE run SET headers_hash = ?2 WHERE id = ?1", id, hash);
	if (others || opt_has(old, OPT_HEADER) != opt_has(&run->settings, OPT_HEADER) ||
	    opt_differs(old, &run->settings, OPT_USER_AGENT))
		db_run(db, "UPDATE run SET headers_changed = ?2 WHERE id = ?1 AND attempts", id,
		       Int(state->now));
	return others;
}

bool settings_apply(State *state, Run *run, const Options *given)
{
	Db *db = &state->db;
	Options old = settings_merged(&run->settings, &(Options){0}),
		now = settings_merged(&old, given);
	db_run(db, "DELETE FROM setting WHERE run = ?", Int(run->id));
	for (const Given *use = now.given.at; now.given.n && use < now.given.at + now.given.n;
	     use++)
		db_run(db, "INSERT INTO setting (run, name, value, in_line) VALUES (?, ?, ?, ?)",
		       Int(run->id), Text(str_of(option_table[use->id].name)),
		       Text(str_of(use->value)), Id(use->in_line));
	db_run(db, "UPDATE run SET version = version + 1 WHERE id = ?", Int(run->id));
	run_reload(state, run);
	bool other_headers = note_headers(state, run, given, &old);
	run_reload(state, run);
	if (state_ok(state))
		apply_to_queue(state, run, &old);
	options_free(&old);
	options_free(&now);
	return other_headers;
}
