#include "common/diagnosis.h"

#include "base/error.h"
#include "common/stage.h"
#include "record/meta.h"

/* The ways in which a page's META says that it may lack content. */
static const struct {
	const char *key, *value, *message;
	bool names_request;
} gap_kinds[] = {
	{"incomplete", "clicks", "had more to click after the last of --clicks", false},
	{"incomplete", "scrolls", "had more to scroll after the last of --scroll", false},
	{"incomplete", "time", "ran out of --render-time", false},
	{"incomplete", "navigation", "gave way to another at a click, before the rest was done",
	 false},
	{"incomplete", "outage", "met a server that was down, or that refused a request", true},
	{"incomplete", "data", "had a request for data that failed", true},
	{"incomplete", "capture",
	 "got a response that --capture left out: it was too large, or differed from an earlier one to the same request",
	 false},
	{"incomplete", "screenshot", "had more than fits in a screenshot", false},
	{"settled", "0", "never went quiet, and may lack content; --wait-for says what to wait for",
	 false},
	{"note", "command-failed",
	 "made the command fail, so it was taken to be meant for captured responses alone; it can test SWIM_TYPE",
	 false},
	{"note", "unexpected", "did not match --expect at two tries, though the session lasts",
	 false},
};
_Static_assert(COUNT(gap_kinds) <= MOST_GAP_KINDS, "a Diagnosis has a count for each");

Diagnosis diagnosis_start(const Options *options)
{
	Diagnosis diagnosis = {.matches = matches_new(options)};
	for (const Given *use = options->given.at; use < options->given.at + options->given.n;
	     use++)
		if (use->id == OPT_WAIT_FOR || use->id == OPT_CLICK)
			PUSH(diagnosis.selectors, (SelectorCount){.option = use});
	return diagnosis;
}

static void count_gaps(Diagnosis *diagnosis, Str meta)
{
	/* These say why the page did not settle. */
	bool explained = meta_has(meta, "unmatched") || meta_lists(meta, "incomplete", "time");
	for (size_t i = 0; i < COUNT(gap_kinds); i++)
		diagnosis->gaps[i] += meta_lists(meta, gap_kinds[i].key, gap_kinds[i].value) &&
				      !(explained && strcmp(gap_kinds[i].key, "settled") == 0);
	for (size_t i = 0; i < diagnosis->selectors.n; i++) {
		SelectorCount *each = &diagnosis->selectors.at[i];
		each->unmatched += meta_lists(meta, "unmatched", each->option->value);
	}
	Str encoded;
	if (!diagnosis->failed_request.n && meta_next(&meta, "failed-request", &encoded))
		meta_decode(encoded, &diagnosis->failed_request);
}

void diagnosis_add_page(Diagnosis *diagnosis, Str meta)
{
	matches_add(&diagnosis->matches, meta);
	if (meta_has(meta, "rendered") || meta_has(meta, "note"))
		count_gaps(diagnosis, meta);
	for (Str note; meta_next(&meta, "note", &note);) {
		diagnosis->nofollow += str_eq(note, S("nofollow"));
		diagnosis->miscoded += str_eq(note, S("miscoded"));
		diagnosis->script_shells += str_eq(note, S("script-shell"));
	}
}

void diagnosis_free(Diagnosis *diagnosis)
{
	free(diagnosis->matches.rules.at);
	free(diagnosis->selectors.at);
	buf_free(&diagnosis->failed_request);
}

/* The rule as it is typed, in `out`. NULL for --on and --to, which match nothing themselves. */
static const char *typed_rule(const RuleMatches *each, Buf *out)
{
	if (each->rule->id == OPT_ON || each->rule->id == OPT_TO)
		return NULL;
	out->n = 0;
	shell_add_option(out, each->rule);
	return buf_cstr(out) + 1;
}

void diagnosis_say_matches(const Diagnosis *diagnosis)
{
	Buf text = {0};
	for (size_t i = 0; diagnosis->matches.pages && i < diagnosis->matches.rules.n; i++) {
		const RuleMatches *each = &diagnosis->matches.rules.at[i];
		const char *rule = typed_rule(each, &text);
		if (rule && each->count)
			report("%s matched %lld time%s", rule, (long long)each->count,
			       each->count == 1 ? "" : "s");
		else if (rule)
			report("%s %s", rule,
			       each->pages
				       ? "matched nothing"
				       : "was not tried: it is for another page, or its item is missing");
	}
	buf_free(&text);
}

void diagnosis_say_unmatched(const Diagnosis *diagnosis, bool finished)
{
	Buf text = {0};
	for (size_t i = 0; diagnosis->matches.pages && i < diagnosis->matches.rules.n; i++) {
		const RuleMatches *each = &diagnosis->matches.rules.at[i];
		const char *rule = each->count ? NULL : typed_rule(each, &text);
		if (rule && each->pages)
			report("%s never matched, on %lld page%s; swim --try tests rules on one",
			       rule, (long long)each->pages, each->pages == 1 ? "" : "s");
		else if (rule && finished)
			report("%s never matched, since no page or item reached it", rule);
	}
	buf_free(&text);
}

static void say_pages(int64_t count, const char *one, const char *many, const char *rest)
{
	if (count)
		report("%lld %s %s", (long long)count, count == 1 ? one : many, rest);
}

void diagnosis_say_incomplete(const Diagnosis *diagnosis)
{
	Buf text = {0};
	for (size_t i = 0; i < diagnosis->selectors.n; i++) {
		const SelectorCount *each = &diagnosis->selectors.at[i];
		text.n = 0;
		shell_add_option(&text, each->option);
		if (each->unmatched)
			report("%s never matched, on %lld page%s", buf_cstr(&text) + 1,
			       (long long)each->unmatched, each->unmatched == 1 ? "" : "s");
	}
	buf_free(&text);
	bool failed = false;
	for (size_t i = 0; i < COUNT(gap_kinds); i++) {
		say_pages(diagnosis->gaps[i], "page", "pages", gap_kinds[i].message);
		failed |= diagnosis->gaps[i] && gap_kinds[i].names_request;
	}
	if (failed && diagnosis->failed_request.n)
		report("one request that failed was for %.*s",
		       FMT(buf_str(&diagnosis->failed_request)));
}

void diagnosis_say_notes(const Diagnosis *diagnosis, const Options *options)
{
	if (!opt_has(options, OPT_IGNORE_NOFOLLOW))
		say_pages(
			diagnosis->nofollow, "page says", "pages say",
			"nofollow, so the crawl ended there; --ignore-nofollow --skip-actions follows the links");
	say_pages(diagnosis->miscoded, "page is not valid in its", "pages are not valid in their",
		  "encoding; --charset NAME sets that of pages that declare none");
	say_pages(diagnosis->script_shells, "page has", "pages have",
		  "scripts but no text and no links; --render runs the scripts");
}
