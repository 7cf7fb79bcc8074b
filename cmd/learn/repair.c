/* The rules run on both versions of each page: that of the last good pass, and the present one. */
#include "learn/repair.h"

#include "common/cli.h"
#include "learn/lesson.h"
#include "learn/versions.h"

#include <math.h>

#define WHOLE_PAGE SIZE_MAX

enum { MOST_PAGES = 8, EXAMPLES_OF_FIELD = 4, IF_ALL_DIFFER = 200 };

/* Rules that are read together: an item's fields on one page, or a --visit alone. */
typedef struct {
	size_t item; /* in the list of rules, or WHOLE_PAGE */
	size_t first, end;
	size_t level;            /* of the detail pages that it is for, or 0 */
	ARRAY(Versions *) pages; /* some on which it no longer gives the same */
} Group;

typedef struct {
	const Options *job;
	Rules rules;
	Rule *now;          /* for each of those, the rule that is to take its place */
	Guess *guesses;     /* that is made from this, if it has a selector */
	Tally *tallies;     /* of each rule's values, and then of each group's whole items */
	Matches matched[2]; /* as swim-extract counted in the two passes, for rules of other kinds
			     */
	ARRAY(Group) groups;
} Repair;

static Rule *old_rule(const Repair *repair, size_t index)
{
	static Rule whole_page;
	return index == WHOLE_PAGE ? &whole_page : &repair->rules.list.at[index];
}

static Rule *present_rule(const Repair *repair, size_t index)
{
	return index != WHOLE_PAGE && repair->guesses[index].selector ? &repair->now[index]
								      : old_rule(repair, index);
}

/* Adds a page to the tallies. Returns whether any value is no longer there. */
static bool tally_page(Repair *repair, const Group *group, Versions *page)
{
	Hashes old_items = {0}, items = {0};
	bool differs = false;
	for (size_t i = group->first; i < group->end; i++) {
		Tally *tally = &repair->tallies[i];
		size_t missing = tally->old - tally->same;
		Hashes old = versions_read(page, true, old_rule(repair, group->item),
					   old_rule(repair, i), &old_items);
		tally_add(tally, old,
			  versions_read(page, false, present_rule(repair, group->item),
					present_rule(repair, i),
					old.n || !page->other_rules ? &items : NULL));
		differs |= tally->old - tally->same > missing;
	}
	tally_add(&repair->tallies[repair->rules.list.n + (size_t)(group - repair->groups.at)],
		  old_items, items);
	return differs;
}

/* Tallies all the pages that both passes have, and returns their number. */
static size_t tally_run(Repair *repair, Rows *rows, bool first)
{
	Buf handler = {0};
	size_t pages = 0;
	memset(repair->tallies, 0, (repair->rules.list.n + repair->groups.n) * sizeof(Tally));
	ARRAY(int64_t) ids = {0};
	rows_rewind(rows);
	for (const Row *row; (row = rows_next(rows));)
		PUSH(ids, row->id);
	for (size_t i = 0; i < ids.n; i++) {
		Versions *page = versions_open(repair->job, rows, ids.at[i]), *copy;
		if (!page)
			continue;
		pages++;
		const Record *record = &page->now.page.record;
		if (first) {
			matches_add(&repair->matched[0], page->old.page.record.field[F_META]);
			matches_add(&repair->matched[1], record->field[F_META]);
		}
		for (Group *group = repair->groups.at; group < repair->groups.at + repair->groups.n;
		     group++)
			if (group->level == rules_detail_level(&repair->rules, record) &&
			    (group->level || str_eq(old_rule(repair, group->first)->handler,
						    record_value(record, F_HANDLER, &handler))) &&
			    tally_page(repair, group, page) && first &&
			    group->pages.n < MOST_PAGES &&
			    (copy = versions_open(repair->job, rows, ids.at[i])))
				PUSH(group->pages, copy);
		versions_free(page);
	}
	free(ids.at);
	buf_free(&handler);
	return pages;
}

/* A field of a group, under an item's rule that may be new. */
typedef struct {
	const Repair *repair;
	const Group *group;
	const Rule *item;
	size_t field;
} Fitting;

/* From 0 up: the share of the old values that a rule misses, and half of what it gives in excess.
 */
static double misfit(const Fitting *fitting, Rule *rule)
{
	const Repair *repair = fitting->repair;
	Tally tally = {0};
	for (size_t i = 0; i < fitting->group->pages.n; i++) {
		Versions *page = fitting->group->pages.at[i];
		tally_add(&tally,
			  versions_read(page, true, old_rule(repair, fitting->group->item),
					old_rule(repair, fitting->field), NULL),
			  versions_read(page, false, fitting->item, rule, NULL));
	}
	return ((double)(tally.old - tally.same) +
		(double)(MAX(tally.now, tally.old) - tally.old) / 2) /
	       (double)MAX(tally.old, 1);
}

/* Some values may have changed since, but most must be the same. */
static double judge_fit(void *context, Rule *rule)
{
	double wrong = misfit(context, rule);
	return wrong <= 1.0 / 3 ? IF_ALL_DIFFER * wrong : INFINITY;
}

/* What a field gave from that node of the old page, with its spots on the present one. */
static Example old_example(Versions *page, Rule *field, uint32_t from, Buf *value)
{
	OptionId kind = field->kind;
	if (kind == OPT_HTML_FIELD || kind == OPT_MARKDOWN_FIELD)
		field->kind = OPT_FIRST_FIELD; /* to be found by its text */
	Str text = trial_read(&page->old, field, from) ? rule_value(field, 0) : S("");
	field->kind = kind;
	if (kind == OPT_JSON_FIELD && str_starts(text, S("\"")))
		text = str_from(str_upto(text, text.n - 1), 1);
	Example example = {field->name, buf_set(value, text), .kind = kind};
	example_find(&example, &page->now);
	return example;
}

/* The `turn`th of a few old items, which are spread over the pages and over the rows of each. */
static Versions *old_item(const Repair *repair, const Group *group, size_t turn, uint32_t *node)
{
	Versions *page = group->pages.at[turn * group->pages.n / EXAMPLES_OF_FIELD];
	Hits hits = trial_match(&page->old, old_rule(repair, group->item));
	*node = hits.n ? hits.at[turn * hits.n / EXAMPLES_OF_FIELD].node : 0;
	free(hits.at);
	return page;
}

static Guess fit_field(Fitting *fitting)
{
	Guesses guesses = {0};
	Buf value = {0};
	for (size_t turn = 0; turn < EXAMPLES_OF_FIELD; turn++) {
		uint32_t node;
		Versions *page = old_item(fitting->repair, fitting->group, turn, &node);
		Example example =
			old_example(page, old_rule(fitting->repair, fitting->field), node, &value);
		Hits items = trial_match(&page->now, fitting->item);
		size_t before = guesses.n;
		/* The first item that has the value, else the first whose next sibling has it. */
		for (size_t i = 0; i < 2 * items.n && guesses.n == before; i++) {
			uint32_t item = items.at[i < items.n ? i : i - items.n].node;
			guesses_add_all(&guesses, &page->now, &example,
					i < items.n
						? (Extent){item, trial_node(&page->now, item)->end}
						: extent_for(&page->now, item, &example));
		}
		free(items.at);
		example_free(&example);
	}
	buf_free(&value);
	return guesses_choose(&guesses, &fitting->group->pages.at[0]->now, judge_fit, fitting);
}

static Guess guess_item(const Repair *repair, const Group *group, size_t turn)
{
	uint32_t node;
	Versions *page = old_item(repair, group, turn, &node);
	Examples examples = {0};
	Buf *values = mem_new(group->end * sizeof *values);
	for (size_t i = group->first; i < group->end; i++) {
		PUSH(examples, old_example(page, old_rule(repair, i), node, &values[i]));
		if (!examples.at[examples.n - 1].spots.n)
			example_free(&examples.at[--examples.n]);
	}
	Lesson lesson = examples.n ? lesson_learn(&page->now, &examples, true) : (Lesson){0};
	Guess item = lesson.item;
	lesson.item = (Guess){0};
	lesson_free(&lesson);
	while (examples.n)
		example_free(&examples.at[--examples.n]);
	for (size_t i = 0; i < group->end; i++)
		buf_free(&values[i]);
	free(examples.at);
	free(values);
	return item;
}

/* Whether a rule has lost over a fifth of its values, whatever those now are. */
static bool is_lost(const Tally *tally)
{
	return tally->now < tally->old - tally->old / 5;
}

/* Fills `fields` with guesses for those that misfit under this item. Returns the misfit of all. */
static double fit_fields(const Repair *repair, const Group *group, const Rule *item, Guess *fields)
{
	double total = 0;
	for (size_t i = group->first; i < group->end; i++) {
		Fitting fitting = {repair, group, item, i};
		double wrong = misfit(&fitting, old_rule(repair, i));
		/* A number that is still there has changed, though its old value may be shown
		 * beside it. */
		bool is_kept = old_rule(repair, i)->kind == OPT_NUMBER_FIELD &&
			       !is_lost(&repair->tallies[i]);
		Rule rule = {0};
		if (wrong && !is_kept && (fields[i] = fit_field(&fitting)).selector) {
			guess_compile(&fields[i], &rule);
			double less = misfit(&fitting, &rule);
			if (less >= wrong)
				guess_free(&fields[i]);
			wrong = MIN(wrong, less);
		}
		rule_free(&rule);
		total += MIN(wrong, 1);
	}
	return total;
}

static void replace(Repair *repair, size_t index, Guess guess)
{
	guess_free(&repair->guesses[index]);
	rule_free(&repair->now[index]);
	repair->now[index] = (Rule){0};
	if ((repair->guesses[index] = guess).selector)
		guess_compile(&guess, &repair->now[index]);
}

/* Keeps the guesses for the fields under this item's rule, if they misfit by less than `least`. */
static bool try_item(Repair *repair, const Group *group, const Rule *item, double *least)
{
	Guess *fields = mem_new(group->end * sizeof *fields);
	double wrong = fit_fields(repair, group, item, fields);
	bool better = wrong < *least;
	for (size_t i = group->first; i < group->end; i++) {
		if (better)
			replace(repair, i, fields[i]);
		else
			guess_free(&fields[i]);
	}
	*least = MIN(*least, wrong);
	free(fields);
	return better;
}

/* Tries the item's own rule first. A new one must give at least half of one field. */
static void repair_group(Repair *repair, const Group *group)
{
	double least = (double)(group->end - group->first) - 0.5;
	try_item(repair, group, old_rule(repair, group->item), &least);
	for (size_t turn = 0; group->item != WHOLE_PAGE && turn < EXAMPLES_OF_FIELD && least > 0;
	     turn++) {
		Guess item = guess_item(repair, group, turn);
		Rule rule = {0};
		if (item.selector && guess_compile(&item, &rule) &&
		    try_item(repair, group, &rule, &least))
			replace(repair, group->item, item);
		else
			guess_free(&item);
		rule_free(&rule);
	}
}

static void find_groups(Repair *repair)
{
	const Rule *list = repair->rules.list.at;
	for (size_t i = 0; i < repair->rules.list.n; i++) {
		if (list[i].kind == OPT_VISIT)
			PUSH(repair->groups, (Group){WHOLE_PAGE, i, .end = i + 1});
		if (list[i].kind != OPT_ITEM && list[i].kind != OPT_AUTO &&
		    list[i].kind != OPT_DETAIL)
			continue;
		Group group = {
			list[i].kind == OPT_ITEM && list[i].number != IMPLIED_RULE ? i : WHOLE_PAGE,
			i + 1, i + 1, .level = list[i].level};
		while (list + group.end < list[i].end && list[group.end++].kind != OPT_DETAIL)
			continue;
		if (group.first < group.end)
			PUSH(repair->groups, group);
	}
}

/* Adds each rule or its replacement to `repaired`. Returns whether none has lost its values. */
static bool list_rules(const Repair *repair, Options *repaired)
{
	const Rules *rules = &repair->rules;
	bool whole = true;
	const Guess *guess = NULL;
	for (size_t number = 0, next = 0; number < rules->matches.rules.n; number++) {
		const Given *given = rules->matches.rules.at[number].rule;
		next += next < rules->list.n && rules->list.at[next].number == IMPLIED_RULE;
		/* --on, --to and --cut make no rule of their own. */
		if (next == rules->list.n || rules->list.at[next].number != number) {
			if (given->id != OPT_CUT || !guess || !guess->selector)
				options_copy(repaired, given);
			continue;
		}
		const char *option = option_table[given->id].name;
		Tally tally = repair->tallies[next];
		guess = &repair->guesses[next];
		if (guess->selector) {
			guess_add_option(guess,
					 given->id == OPT_VISIT ? S("") : rules->list.at[next].name,
					 repaired);
			report("--%s %s is now %s", option, given->value, guess->selector);
			if (tally.same < tally.old)
				report_bare("it gives %zu of the %zu old values", tally.same,
					    tally.old);
		} else {
			options_copy(repaired, given);
		}
		next++;
		if (given->id == OPT_TABLE || given->id == OPT_REGEX || given->id == OPT_AUTO)
			tally = (Tally){(size_t)repair->matched[0].rules.at[number].count,
					(size_t)repair->matched[1].rules.at[number].count, 0};
		if (is_lost(&tally))
			report("--%s %s: %s; it gives %zu of the %zu values that it had", option,
			       given->value,
			       guess->selector ? "repaired only in part"
					       : "not found again, and left as it was",
			       tally.now, tally.old);
		whole &= !is_lost(&tally);
	}
	return whole;
}

bool repair_rules(const Options *given, const Options *job, Options *repaired)
{
	Repair repair = {.job = job, .matched = {matches_new(job), matches_new(job)}};
	State *state = state_open(given, STATE_READ);
	Rows *rows = state ? rows_open(state, &(Options){0}) : NULL;
	must(rows && rules_init(&repair.rules, job));
	find_groups(&repair);
	size_t count = repair.rules.list.n;
	if (!count)
		die("this run has no rules");
	repair.now = mem_new(count * sizeof(Rule));
	repair.guesses = mem_new(count * sizeof(Guess));
	repair.tallies = mem_new((count + repair.groups.n) * sizeof(Tally));
	if (!tally_run(&repair, rows, true))
		die("no page is stored both from the last good pass and from the present one");
	for (Group *group = repair.groups.at; group < repair.groups.at + repair.groups.n; group++) {
		if (group->pages.n)
			repair_group(&repair, group);
		while (group->pages.n)
			versions_free(group->pages.at[--group->pages.n]);
		free(group->pages.at);
	}
	tally_run(&repair, rows, false);
	must(rows_close(rows));
	state_close(state);

	bool whole = list_rules(&repair, repaired);
	for (size_t i = 0; i < repair.groups.n; i++) {
		const Tally *items = &repair.tallies[count + i];
		const Rule *first = old_rule(&repair, repair.groups.at[i].first);
		const Given *rule = repair.rules.matches.rules.at[first->number].rule;
		if (!items->old)
			report("--%s %s%s: not checked, for lack of a page that both passes have and on which it gave a value",
			       option_table[rule->id].name, rule->value,
			       repair.groups.at[i].end - repair.groups.at[i].first > 1
				       ? " and the fields after it"
				       : "");
		else if (first->kind != OPT_VISIT)
			report("the rules give the same values for %zu of %zu old items%s",
			       items->same, items->old,
			       repair.groups.at[i].level ? " on detail pages" : "");
	}
	for (size_t i = 0; i < count; i++)
		replace(&repair, i, (Guess){0});
	rules_free(&repair.rules);
	free(repair.matched[0].rules.at);
	free(repair.matched[1].rules.at);
	free(repair.now);
	free(repair.guesses);
	free(repair.tallies);
	free(repair.groups.at);
	return whole;
}
