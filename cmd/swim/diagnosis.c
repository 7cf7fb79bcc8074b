#include "swim/diagnosis.h"

#include "base/error.h"
#include "record/meta.h"
#include "swim/plan.h"

Diagnosis diagnosis_start(const Options *options)
{
	return (Diagnosis){.matches = matches_new(options)};
}

void diagnosis_add_page(void *context, Str meta)
{
	Diagnosis *diagnosis = context;
	matches_add(&diagnosis->matches, meta);
	for (Str note; meta_next(&meta, "note", &note);) {
		diagnosis->nofollow += str_eq(note, S("nofollow"));
		diagnosis->miscoded += str_eq(note, S("miscoded"));
		diagnosis->script_shells += str_eq(note, S("script-shell"));
	}
}

void diagnosis_free(Diagnosis *diagnosis)
{
	free(diagnosis->matches.rules.at);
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

void diagnosis_say_notes(const Diagnosis *diagnosis, const Options *options)
{
	if (!opt_has(options, OPT_IGNORE_NOFOLLOW))
		say_pages(
			diagnosis->nofollow, "page says", "pages say",
			"nofollow, so the crawl ended there; --ignore-nofollow follows the links");
	say_pages(diagnosis->miscoded, "page is not valid in its", "pages are not valid in their",
		  "encoding; --charset NAME sets that of pages that declare none");
	say_pages(diagnosis->script_shells, "page has", "pages have",
		  "scripts but no text and no links; --render runs the scripts");
}
