/* swim-learn: finds the rules that give some values on a page, or a run's old values again. */
#include "common/cli.h"
#include "common/sample.h"
#include "common/seed_list.h"
#include "common/stage.h"
#include "common/whole_job.h"
#include "http/status.h"
#include "learn/lesson.h"
#include "learn/repair.h"
#include "record/item.h"
#include "record/meta.h"

enum { ITEMS_SHOWN = 3, MOST_EXAMPLES = 100 };

/* Takes the operands after the URL. */
static Examples take_examples(Options *given)
{
	Examples examples = {0};
	if (given->operands.n < 2 || given->operands.n > MOST_EXAMPLES + 1)
		die_usage(
			"give a URL and 1 to %d values on its page, as in price=24.00; or --repair",
			MOST_EXAMPLES);
	for (size_t i = 1; i < given->operands.n; i++) {
		Str value = str_of(given->operands.at[i]), name;
		if (!rule_take_name(&value, &name) || !value.n)
			die_usage("'%s' is not NAME=VALUE, as price=24.00 is",
				  given->operands.at[i]);
		for (size_t j = 0; j < examples.n; j++)
			if (str_eq(name, examples.at[j].name))
				die_usage("two values are named '%.*s'; give those of one item",
					  FMT(name));
		PUSH(examples, (Example){name, value, .kind = OPTION_COUNT});
	}
	given->operands.n = 1;
	return examples;
}

/* Opens the URL's page, which is stored or else is fetched. */
static void open_page(TrialPage *trial, const Options *given, const Options *job)
{
	Url url = {.keeps_route = opt_has(job, OPT_HASH_ROUTES)};
	Buf records = {0}, text = {0};
	if (!seed_parse_url(&url, str_of(given->operands.at[0])))
		die_usage("the first argument must be a URL: %s", failure());
	sample_add(given, job, &url,
		   opt_str(given, opt_has(given, OPT_DATA_JSON) ? OPT_DATA_JSON : OPT_DATA),
		   &records);
	sample_fetch(job, &records);
	Record page = {0};
	for (Str rest = buf_str(&records);
	     rest.n && (page.kind != RECORD_PAGE || meta_has(page.field[F_META], "captured"));)
		must(record_parse(&page, str_cut(&rest, '\n')));
	Str meta = page.field[F_META], address = url_text(&url);
	if (!page.status)
		die("%.*s: %.*s", FMT(address),
		    FMT(meta_text(meta, meta_has(meta, "detail") ? "detail" : "error", &text)));
	if (!status_ok(page.status))
		die("%.*s: its status is %d", FMT(address), page.status);
	if (!trial_open(trial, page.line, job))
		die("%.*s: %s", FMT(address),
		    trial->page.fault        ? buf_cstr(&trial->page.why)
		    : meta_has(meta, "body") ? "its body was left out"
					     : "it is not HTML or XML");
	url_free(&url);
	buf_free(&records);
}

/* What swim-extract makes of the page with these rules. */
static void show_items(const TrialPage *trial, Options *rules, const Options *job)
{
	Buf records = {0}, json = {0};
	size_t count = 0;
	must(options_add(rules, OPT_CHARSET, opt_str(job, OPT_CHARSET)));
	Record page = trial->page.record;
	/* The rules are for pages that name no handler. */
	Str line = buf_str(&trial->line);
	for (int field = F_KIND; field < F_META; field++) {
		Str value = str_cut(&line, '\t');
		buf_printf(&records, "%.*s\t", FMT(field == F_HANDLER ? S("-") : value));
	}
	buf_add(&records, line);
	buf_addc(&records, '\n');
	stage_apply(stage_of(EXTRACT, rules, NULL), &records);
	options_remove(rules, OPT_CHARSET);
	for (Str rest = buf_str(&records); rest.n && record_parse(&page, str_cut(&rest, '\n'));)
		if (page.kind == RECORD_ITEM && count++ < ITEMS_SHOWN && item_json(&page, &json))
			report_bare("%s", buf_cstr(&json));
	report("%zu item%s on this page", count, count == 1 ? "" : "s");
	buf_free(&records);
	buf_free(&json);
}

/* Adds the rules for values that all have spots, or says which it cannot read. */
static bool add_rules(TrialPage *trial, const Examples *examples, Options *rules)
{
	Lesson lesson = lesson_learn(trial, examples, false);
	bool ok = lesson.item.selector, of_rows = ok && strcmp(lesson.item.selector, ".") != 0;
	if (!ok)
		report("the values lie in one of several rows, but no selector finds those");
	Guess next = of_rows ? next_page_learn(trial) : (Guess){0};
	if (next.selector)
		guess_add_option(&next, S(""), rules);
	else if (of_rows)
		report("the page has no link to a next page");
	if (ok)
		guess_add_option(&lesson.item, of_rows ? S("row") : S("page"), rules);
	for (size_t i = 0; i < examples->n; i++) {
		if (lesson.fields.at[i].selector)
			guess_add_option(&lesson.fields.at[i], examples->at[i].name, rules);
		else
			report("%.*s: the value is on the page, but no rule gives just that",
			       FMT(examples->at[i].name));
		ok &= lesson.fields.at[i].selector != NULL;
	}
	guess_free(&next);
	lesson_free(&lesson);
	return ok;
}

static bool learn(const Examples *examples, const Options *given, const Options *job,
		  Options *rules)
{
	TrialPage trial;
	open_page(&trial, given, job);
	bool ok = true, any = false;
	for (Example *example = examples->at; example < examples->at + examples->n; example++) {
		example_find(example, &trial);
		if (!example->spots.n)
			example_report_missing(example, &trial);
		ok &= example->spots.n > 0;
		any |= example->spots.n > 0;
	}
	if (!any && !meta_has(trial.page.record.field[F_META], "rendered") &&
	    str_contains(trial.page.document.text, S("<script")))
		report("if a script writes the page, try --render");
	if ((ok = ok && add_rules(&trial, examples, rules)))
		show_items(&trial, rules, job);
	for (size_t i = 0; i < examples->n; i++)
		example_free(&examples->at[i]);
	trial_close(&trial);
	return ok;
}

int main(int argc, char **argv)
{
	Options *given = cli_start(LEARN | RENDER, argc, argv, "[URL NAME=VALUE...]",
				   "Print the rules that give these values on that page.");
	bool repairs = opt_has(given, OPT_REPAIR);
	if (repairs && given->operands.n)
		die_usage("--repair takes its pages and its values from the run");
	Examples examples = repairs ? (Examples){0} : take_examples(given);
	WholeJob job = whole_job_read(given);
	Options rules = {0};
	bool ok = repairs ? repair_rules(given, &job.options, &rules)
			  : learn(&examples, given, &job.options, &rules);

	Buf line = {0};
	for (size_t i = 0; (ok || repairs) && i < rules.given.n; i++)
		shell_add_option(&line, &rules.given.at[i]);
	if (line.n) {
		buf_drop(&line, 1);
		buf_addc(&line, '\n');
	}
	cli_finish(&line);
	options_free(&rules);
	whole_job_free(&job);
	free(examples.at);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
