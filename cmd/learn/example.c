#include "learn/example.h"

#include "base/error.h"
#include "base/utf8.h"
#include "declared/declared.h"
#include "extract/auto/currency.h"
#include "extract/rules/number.h"

/* Lengths in bytes: of a text that is a number with its label, and of one that is worth cutting. */
enum { LONGEST_NUMBER = 160, LONGEST_CUT = 400, MOST_SPOTS = 2000, NUMBER_DEPTH = 6 };
/* The costs of spots, on the scale of guess.c. */
enum { DECLARED = -2, IN_ATTRIBUTE_COST = 3, HIDDEN = 3, PART_OF_TEXT = 6 };

static bool is_text_kind(OptionId kind)
{
	return kind != OPT_NUMBER_FIELD && kind != OPT_JSON_FIELD && !option_gives_links(kind);
}

bool example_is(const Example *example, OptionId kind, Str value)
{
	if (kind == OPT_NUMBER_FIELD)
		return value.n && (str_eq(value, buf_str(&example->numbers[0])) ||
				   str_eq(value, buf_str(&example->numbers[1])));
	if (option_gives_links(kind))
		return value.n && str_eq(value, buf_str(&example->link));
	if (kind == OPT_JSON_FIELD && str_starts(value, S("\"")))
		value = str_from(str_upto(value, value.n - 1), 1);
	Buf folded = {0};
	text_fold(&folded, value);
	bool same = str_eq(buf_str(&folded), buf_str(&example->folded));
	buf_free(&folded);
	return same;
}

/* It takes over the spot's strings. */
static void add_spot(Example *example, const TrialPage *trial, Spot spot)
{
	if (example->kind != OPTION_COUNT) {
		bool fits = spot.kind == example->kind ||
			    (is_text_kind(spot.kind) && is_text_kind(example->kind)) ||
			    (option_gives_links(spot.kind) && option_gives_links(example->kind));
		spot.kind = fits ? example->kind : OPTION_COUNT;
	}
	if (spot.kind == OPTION_COUNT || example->spots.n == MOST_SPOTS) {
		free(spot.path);
		free(spot.cut);
		return;
	}
	bool hidden = !spot.path && trial->aside[spot.hit.node];
	spot.cost += hidden * HIDDEN +
		     (example->numbers[0].n && spot.kind != OPT_NUMBER_FIELD) * 2 * PART_OF_TEXT;
	PUSH(example->spots, spot);
}

/* Whether a field that names just this node reads the value there. */
static bool reads(Example *example, TrialPage *trial, OptionId kind, Hit hit)
{
	Rule rule = {.kind = kind};
	selection_read(&trial->selection, &rule, hit);
	bool same = rule.values.ends.n && example_is(example, kind, rule_value(&rule, 0));
	rule_free(&rule);
	trial->selection.reader.work = 0;
	return same;
}

static bool in_word(const char *at)
{
	return ascii_letter(*at) || ascii_digit(*at);
}

/* A regex for the text, with any number for its own. No shell, cron or terminal acts on it. */
static void add_regex(Buf *out, Str text)
{
	uint32_t c;
	for (size_t length; (length = utf8_decode(text, &c)); text = str_from(text, length)) {
		if (ascii_digit(text.p[0]))
			buf_add(out, str_ends(buf_str(out), S("\\d+")) ? S("") : S("\\d+"));
		else if (is_control(c) || sets_direction(c) || c == '\'' || c == '%' || c == 0xA0)
			buf_printf(out, "\\x{%x}", c);
		else
			buf_printf(out, strchr("\\^$.|?*+()[]{}", text.p[0]) ? "\\%.*s" : "%.*s",
				   (int)length, text.p);
	}
}

/* A --cut that keeps the value from a text, by the words on either side of it; or NULL. */
static char *cut_for(Str text, Str value)
{
	const char *at = text.n <= LONGEST_CUT ? memmem(text.p, text.n, value.p, value.n) : NULL;
	const char *end = at ? at + value.n : NULL;
	if (!at || (at > text.p && in_word(at - 1) && in_word(at)) ||
	    (end < text.p + text.n && in_word(end) && in_word(end - 1) && !ascii_digit(end[-1])))
		return NULL;
	Str before = str_trim(str_upto(text, (size_t)(at - text.p))),
	    after = str_from(text, (size_t)(end - text.p));
	const char *space = before.n > 2 ? memrchr(before.p, ' ', before.n - 2) : NULL;
	Buf regex = {0};
	add_regex(&regex, space ? str_from(before, (size_t)(space + 1 - before.p)) : before);
	buf_add(&regex, before.n ? S("\\s*") : S("^"));
	if ((after = dom_next_word(&after)).n) {
		buf_add(&regex, S("(.+?)(?:\\s*"));
		add_regex(&regex, after);
	}
	buf_add(&regex, after.n ? S("|$)") : S("(.+)"));
	return buf_cstr(&regex);
}

/* The least element around each place where the text has the value, and those that add nothing. */
static void find_in_text(Example *example, TrialPage *trial)
{
	Str all = buf_str(&trial->folded), value = buf_str(&example->folded);
	uint32_t node = 0, last = 0, places = 0;
	for (const char *at = all.p;
	     places++ < MOST_SPOTS &&
	     (at = memmem(at, (size_t)(all.p + all.n - at), value.p, value.n));
	     at += value.n) {
		while (trial->starts[node + 1] <= at - all.p)
			node++;
		Hit hit = {.node = trial_node(trial, node)->parent};
		while (trial->starts[trial_node(trial, hit.node)->end] <
		       at - all.p + (ptrdiff_t)value.n)
			hit.node = trial_node(trial, hit.node)->parent;
		if (hit.node == last || trial_text(trial, hit.node).n > value.n + LONGEST_CUT)
			continue;
		last = hit.node;
		char *cut;
		if (reads(example, trial, OPT_FIRST_FIELD, hit)) {
			for (int i = 0; i < NUMBER_DEPTH && hit.node &&
					(!i || trial_text(trial, hit.node).n == value.n);
			     i++, hit.node = trial_node(trial, hit.node)->parent)
				add_spot(example, trial, (Spot){hit, OPT_FIRST_FIELD, .cost = 0});
		} else if ((cut = cut_for(node_text(&trial->selection.reader, hit),
					  example->value))) {
			add_spot(example, trial,
				 (Spot){hit,
					example->numbers[0].n ? OPT_NUMBER_FIELD : OPT_FIRST_FIELD,
					.cut = cut, .cost = PART_OF_TEXT});
		}
	}
}

static void find_in_attributes(Example *example, TrialPage *trial, uint32_t index)
{
	const DomNode *node = trial_node(trial, index);
	bool declares =
		node->element == EL_META || dom_attribute(&trial->page.dom, node, S("itemprop")).n;
	for (uint32_t i = 0; i < node->size; i++) {
		Hit hit = {index, &trial->page.dom.attributes.at[node->start + i]};
		Str name = hit.attribute->name, value = hit.attribute->value;
		bool is_link = str_case_eq(name, S("href")) || str_case_eq(name, S("src"));
		bool is_data =
			str_starts(name, S("data-")) || str_listed(S("content value"), ' ', name);
		Spot spot = {hit, .cost = is_link               ? 0
					  : declares && is_data ? DECLARED
								: IN_ATTRIBUTE_COST};
		if (example->link.n && (is_link || is_data) &&
		    reads(example, trial, OPT_URL_FIELD, hit))
			spot.kind = OPT_URL_FIELD;
		else if (example->numbers[0].n && is_data && value.n &&
			 value.n < LONGEST_NUMBER / 8 && ascii_digit(value.p[0]) &&
			 reads(example, trial, OPT_NUMBER_FIELD, hit))
			spot.kind = OPT_NUMBER_FIELD;
		else if (value.n >= example->folded.n && value.n < 8 * example->value.n &&
			 (is_data ||
			  str_listed(S("title alt datetime aria-label id"), ' ', name)) &&
			 reads(example, trial, OPT_FIRST_FIELD, hit))
			spot.kind = OPT_FIRST_FIELD;
		if (spot.kind)
			add_spot(example, trial, spot);
	}
}

static void add_path(Buf *out, const Facts *facts, const Fact *fact)
{
	if (fact->parent)
		add_path(out, facts, &facts->list.at[fact->parent]);
	Str name = fact_name(facts, fact);
	if (name.n && !str_eq(name, S("@graph")))
		buf_printf(out, ".%.*s", FMT(name));
}

static void find_in_json_ld(Example *example, TrialPage *trial)
{
	Facts facts;
	Buf text = {0};
	declared_read(&facts, &trial->page.dom);
	for (const Fact *fact = facts.list.at; fact < facts.list.at + facts.list.n; fact++) {
		Str value = fact->notation == BY_JSON_LD ? fact_value(&facts, fact) : S("");
		text.n = 0;
		if (example->numbers[0].n && value.n < LONGEST_NUMBER / 8)
			number_read(&text, value, '.');
		OptionId kind = example->numbers[0].n ? OPT_NUMBER_FIELD : OPT_JSON_FIELD;
		if (!value.n ||
		    !example_is(example, kind, kind == OPT_JSON_FIELD ? value : buf_str(&text)))
			continue;
		text.n = 0;
		add_path(&text, &facts, fact);
		/* A text's path, such as .name, may lead to another thing on another page. */
		if (strspn(buf_cstr(&text),
			   ".0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") ==
			    text.n &&
		    text.n)
			add_spot(example, trial,
				 (Spot){{.node = fact->element},
					kind,
					str_dup(buf_str(&text)),
					.cost = kind == OPT_JSON_FIELD ? -DECLARED : DECLARED});
	}
	buf_free(&text);
	facts_free(&facts);
}

static int by_place(const void *left, const void *right)
{
	const Spot *a = left, *b = right;
	return a->hit.node != b->hit.node
		       ? (a->hit.node > b->hit.node) - (a->hit.node < b->hit.node)
		       : (a->cost > b->cost) - (a->cost < b->cost);
}

/* Digits and their marks, but not a code such as 007 or a date. */
static bool is_plain_number(Str value)
{
	value = str_from(value, str_starts(value, S("-")));
	for (size_t i = 0; i < value.n; i++)
		if (!ascii_digit(value.p[i]) && !strchr(".,", value.p[i]))
			return false;
	return !(value.n > 1 && value.p[0] == '0' && ascii_digit(value.p[1]));
}

static bool is_price(Str value)
{
	Str before = currency_sign(value, false), after = currency_sign(value, true);
	return (before.n || after.n) && before.n + after.n < value.n && number_is_in(value);
}

/* Of the number that was last read: the more words stand beside it, the less surely it is first. */
static double wordiness(const TrialPage *trial)
{
	return (double)MAX(trial->selection.reader.text.n, LONGEST_NUMBER / 10) /
		       (LONGEST_NUMBER / 10.0) -
	       1;
}

static void find_spots(Example *example, TrialPage *trial)
{
	find_in_text(example, trial);
	find_in_json_ld(example, trial);
	for (uint32_t i = 1; i < trial->page.dom.nodes.n; i++) {
		const DomNode *node = trial_node(trial, i);
		if (node->is_text)
			continue;
		find_in_attributes(example, trial, i);
		Hit hit = {.node = i};
		size_t length = trial_text(trial, i).n;
		if (example->numbers[0].n && length && length <= LONGEST_NUMBER &&
		    node->end - i <= LONGEST_NUMBER / 4 &&
		    reads(example, trial, OPT_NUMBER_FIELD, hit))
			add_spot(example, trial,
				 (Spot){hit, OPT_NUMBER_FIELD, .cost = wordiness(trial)});
	}
}

/* A typed 1.299 may be meant either way. */
static void read_numbers(Example *example)
{
	number_read(&example->numbers[0], example->value, '.');
	if (example->kind == OPTION_COUNT)
		number_read(&example->numbers[1], example->value, ',');
}

void example_find(Example *example, TrialPage *trial)
{
	Str value = example->value;
	text_fold(&example->folded, value);
	if (!example->folded.n)
		return;
	if (example->kind == OPTION_COUNT ? is_plain_number(value)
					  : example->kind == OPT_NUMBER_FIELD)
		read_numbers(example);
	if (!example->numbers[0].n &&
	    (str_contains(value, S("/")) || str_contains(value, S(".")) ||
	     str_contains(value, S("?"))) &&
	    page_resolve(&trial->page, value))
		buf_add(&example->link, url_text(&trial->page.resolved));
	find_spots(example, trial);
	/* A price such as $24 may stand on the page as 24,00 USD. */
	if (!example->spots.n && example->kind == OPTION_COUNT && !example->numbers[0].n &&
	    is_price(value)) {
		read_numbers(example);
		find_spots(example, trial);
	}
	if (example->spots.n)
		qsort(example->spots.at, example->spots.n, sizeof(Spot), by_place);
}

/* From 0 to 1: the share of their pairs of bytes that two texts have in common. */
static double likeness(Str value, Str text)
{
	size_t shared = 0;
	for (size_t i = 0; i + 1 < value.n && i < LONGEST_NUMBER; i++)
		shared += str_contains(text, (Str){value.p + i, 2});
	return 2.0 * (double)shared / (double)(MIN(value.n, LONGEST_NUMBER) + MAX(text.n, shared));
}

void example_report_missing(const Example *example, TrialPage *trial)
{
	enum { SHOWN = 3 };
	struct {
		double likeness;
		uint32_t node;
	} best[SHOWN + 1] = {0};
	for (uint32_t i = 1; i < trial->page.dom.nodes.n; i++) {
		Str text = trial_text(trial, i);
		if (!trial_node(trial, i)->is_text || !text.n || text.n > LONGEST_CUT)
			continue;
		double score =
			likeness(buf_str(&example->folded), text) +
			(example->numbers[0].n && number_is_in(text) ? 1.0 / (double)(8 + text.n)
								     : 0);
		size_t place = SHOWN;
		for (size_t j = 0; j < SHOWN; j++)
			score *= !best[j].node || !str_eq(text, trial_text(trial, best[j].node));
		for (; place && best[place - 1].likeness < score; place--)
			best[place] = best[place - 1];
		best[place].likeness = score;
		best[place].node = i;
	}
	report("%.*s: '%.*s' is not on the page%s", FMT(example->name), FMT(example->value),
	       best[0].node ? "; the nearest texts are:" : "");
	for (size_t i = 0; i < SHOWN && best[i].node; i++) {
		Str text = node_text(&trial->selection.reader, (Hit){.node = best[i].node});
		report_bare("%.*s", FMT(text));
	}
}

void example_free(Example *example)
{
	for (size_t i = 0; i < example->spots.n; i++) {
		free(example->spots.at[i].path);
		free(example->spots.at[i].cut);
	}
	free(example->spots.at);
	buf_free(&example->folded);
	buf_free(&example->link);
	buf_free(&example->numbers[0]);
	buf_free(&example->numbers[1]);
}
