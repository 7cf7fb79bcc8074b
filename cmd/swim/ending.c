#include "swim/ending.h"

#include "common/cli.h"
#include "common/figures.h"
#include "common/stop.h"
#include "frontier/loss.h"
#include "query/results.h"
#include "swim/diagnosis.h"

enum { NAMES_SHOWN = 12, ENOUGH_PAGES = 20, ENOUGH_REDIRECTS = 3 };

typedef struct {
	struct {
		Buf name;
		int64_t count;
	} names[NAMES_SHOWN]; /* the first that were found */
	size_t n;
	int64_t total, others;
} ItemCounts;

void ending_say_counts(const char *what, const Options *options, const Counts *counts,
		       const char *more)
{
	Buf line = {0};
	figures_add_counts(&line, counts);
	if (!opt_has(options, OPT_TERSE))
		report("%s the run '%s' in %s: %s%s", what, state_run_name(options),
		       state_path(options), buf_cstr(&line), more);
	buf_free(&line);
}

static void count_item(void *context, Str name)
{
	ItemCounts *items = context;
	size_t i = 0;
	while (i < items->n && !str_eq(buf_str(&items->names[i].name), name))
		i++;
	if (i == items->n && i < NAMES_SHOWN)
		buf_add(&items->names[items->n++].name, name);
	++*(i < NAMES_SHOWN ? &items->names[i].count : &items->others);
	items->total++;
}

static void say_items(State *state)
{
	ItemCounts items = {0};
	must(state_visit_item_names(state, count_item, &items));
	Buf line = {0};
	for (size_t i = 0; i < items.n; i++) {
		Str name = items.names[i].name.n ? buf_str(&items.names[i].name) : S("unnamed");
		buf_printf(&line, "%s%lld %.*s", i ? ", " : "", (long long)items.names[i].count,
			   FMT(name));
		buf_free(&items.names[i].name);
	}
	if (items.others)
		buf_printf(&line, ", %lld of other names", (long long)items.others);
	if (items.total)
		report("items: %s; swim-export items prints them", buf_cstr(&line));
	buf_free(&line);
}

static void say_results(State *state, const Options *options, const Counts *counts)
{
	Diagnosis diagnosis = diagnosis_start(options);
	must(state_visit_notes(state, diagnosis_add_page, &diagnosis));
	bool quiet = opt_has(options, OPT_TERSE);
	if (!quiet)
		say_items(state);
	diagnosis_say_unmatched(&diagnosis, !counts_left(counts));
	diagnosis_say_incomplete(&diagnosis);
	if (!quiet || diagnosis.nofollow == counts->ok || diagnosis.script_shells == counts->ok)
		diagnosis_say_notes(&diagnosis, options);
	diagnosis_free(&diagnosis);
}

static void say_reasons(State *state, const Counts *counts, UrlState of)
{
	Buf reasons = {0};
	must(!counts->urls[of] || freshness_add_reasons(state, of, &reasons));
	if (reasons.n)
		report("%s: %s; swim-ls --state %s -o url,reason lists them", state_names[of],
		       buf_cstr(&reasons), state_names[of]);
	buf_free(&reasons);
}

static bool looks_like_login(Str url)
{
	static const char *const words[] = {"login",  "log-in",  "log_in",  "logon",
					    "signin", "sign-in", "sign_in", "auth"};
	for (size_t at = 0; at < url.n; at++)
		for (size_t i = 0; i < COUNT(words); i++)
			if (str_case_starts(str_from(url, at), str_of(words[i])) &&
			    !str_case_starts(str_from(url, at), S("author")))
				return true;
	return false;
}

/* Many pages that are alike are more likely a block, or a session's end, than the site. */
static void say_sameness(State *state, const Options *options)
{
	Sameness same;
	must(freshness_find_sameness(state, &same));
	bool login = looks_like_login(buf_str(&same.target));
	/* A login page is no page of the site, however many queries it is asked with. */
	int64_t asked = same.pages - (login && same.target_pages > 1 ? same.target_pages : 0);
	bool enough = same.pages >= ENOUGH_PAGES;
	bool logged_out = (opt_has(options, OPT_COOKIE_JAR) ||
			   opt_has(options, OPT_STORAGE_STATE) || opt_has(options, OPT_COOKIE)) &&
			  same.same_target >= ENOUGH_REDIRECTS && login;
	if (enough && 2 * same.same_body > same.pages)
		report("%lld of %lld pages have one and the same body, which may be a block page; swim-cat --body %s shows it",
		       (long long)same.same_body, (long long)same.pages,
		       buf_cstr(&same.body_example));
	if (logged_out || (enough && 2 * same.same_target > asked))
		report("%lld of %lld pages redirect to %s%s", (long long)same.same_target,
		       (long long)asked, buf_cstr(&same.target),
		       logged_out
			       ? ", so the session may have ended; --expect stops a crawl when it does"
			       : "");
	buf_free(&same.body_example);
	buf_free(&same.target);
}

void ending_say(State *state, const Options *options, const Ending *ending)
{
	const Summary *summary = ending->summary;
	const Counts *counts = &summary->counts;
	Buf text = {0};
	buf_add(&text, S("; "));
	figures_add_bytes(&text, counts->bytes - ending->before->bytes);
	buf_printf(&text, " in %.1f s", (double)ending->took / SECOND);
	ending_say_counts(ending->failed || counts_left(counts) ? "stopped" : "finished", options,
			  counts, buf_cstr(&text));
	if (!ending->failed)
		say_results(state, options, counts);
	if (!counts_left(counts) && !opt_has(options, OPT_TERSE)) {
		say_reasons(state, counts, FAILED);
		say_reasons(state, counts, SKIPPED);
	}
	if (!stop_asked() && counts->urls[DONE] >= ENOUGH_REDIRECTS)
		say_sameness(state, options);
	text.n = 0;
	must(ending->freshness->loss.n || loss_describe_sites(state, &text));
	if (text.n)
		report("%s", buf_cstr(&text));
	figures_say_stale(ending->freshness);
	for (size_t i = 0; i < summary->waiting.n; i++) {
		text.n = 0;
		figures_add_wait(&text, &summary->waiting.at[i]);
		report("%s", buf_cstr(&text));
	}
	text.n = 0;
	figures_add_outages(&text, summary);
	for (Str rest = buf_str(&text); rest.n;) {
		Str line = str_cut(&rest, '\n');
		report("%.*s", FMT(line));
	}
	if (summary->unprocessed)
		report("%lld stored but not extracted; swim-ls --unprocessed -o url,reason lists "
		       "them, and the next swim extracts them",
		       (long long)summary->unprocessed);
	if (counts_left(counts))
		report("to resume, run the same command again");
	buf_free(&text);
}
