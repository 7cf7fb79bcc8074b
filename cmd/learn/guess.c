#include "learn/guess.h"

#include "base/utf8.h"
#include "common/cli.h"
#include "extract/auto/words.h"

#include <math.h>

/* The costs of the ways to name an element. */
enum {
	BY_DECLARATION = 0,
	BY_ID = 1,
	BY_CLASS = 2,
	BY_STEM = 3,
	BY_LABEL = 3,
	BY_TAG = 4,
	BY_STYLE = 6,
	BY_POSITION = 7,
	BY_GENERATED = 10,
	IF_OF_SALE = 3
};
/* Bounds on the search. */
enum {
	MOST_SPOTS = 24,
	OWN_NAMES = 4,
	OUTER_NAMES = 2,
	ANCESTORS = 10,
	MOST_TRIED = 200,
	LONGEST_NAME = 80
};
enum { WORK_OF_FIELD = 15000000 };

void css_add_escaped(Buf *out, Str text, bool quoted)
{
	uint32_t c;
	for (size_t length, i = 0; (length = utf8_decode(str_from(text, i), &c)); i += length) {
		char byte = text.p[i];
		if (is_control(c) || sets_direction(c) || c == '\'' || c == '%' ||
		    (!quoted && (c == ' ' || (!i && ascii_digit(byte)))))
			buf_printf(out, "\\%06x ", c);
		else if (quoted ? byte == '"' || byte == '\\'
				: c < 0x80 && !ascii_letter(byte) && !ascii_digit(byte) &&
					  !strchr("-_", byte))
			buf_printf(out, "\\%c", byte);
		else
			buf_add(out, (Str){text.p + i, length});
	}
}

static int by_cost(const void *left, const void *right)
{
	const Guess *a = left, *b = right;
	return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
				  : strcmp(a->selector, b->selector);
}

static void guesses_free(Guesses *guesses)
{
	for (size_t i = 0; i < guesses->n; i++)
		guess_free(&guesses->at[i]);
	free(guesses->at);
	*guesses = (Guesses){0};
}

/* A name that has the field's own is likelier to be meant. One of a sale is not on every page. */
static double cost_of_meaning(Str word, Str field)
{
	char *text = str_dup(word), *name = str_dup(field);
	const char *at = field.n > 2 ? strcasestr(text, name) : NULL;
	bool starts_word = at && (at == text || !ascii_letter(at[-1]) || *at != ascii_lower(*at));
	double cost = str_case_eq(word, field) ? -1.5 : starts_word ? -1 : 0;
	free(text);
	free(name);
	bool of_price = words_find(NAMES_PRICE, word).p;
	if (of_price && !cost)
		cost = -0.5;
	if ((of_price || words_find(NAMES_PRICE, field).p) &&
	    (words_find(NAMES_OF_SALE, word).p || words_find(NAMES_FORMER, word).p ||
	     words_find(NAMES_USUAL, word).p))
		cost += IF_OF_SALE;
	return cost;
}

/* Adds `open`, the escaped text and `close` as a way to name an element. */
static void add_name(Guesses *names, Str open, Str text, Str close, double cost)
{
	Buf css = {0};
	buf_add(&css, open);
	css_add_escaped(&css, text, close.n);
	buf_add(&css, close);
	PUSH(*names, (Guess){.selector = buf_cstr(&css), .cost = cost + (double)css.n / 1000});
}

static void add_id_or_class(Guesses *names, Str tag, Str word, bool id, Str field)
{
	Str generated = words_find(NAMES_GENERATED, word),
	    stem = str_upto(word, generated.p ? (size_t)(generated.p - word.p) : 0);
	double cost = generated.p ? BY_GENERATED
		      : words_find(NAMES_OF_STYLE, word).p
			      ? BY_STYLE
			      : (id ? BY_ID : BY_CLASS) + cost_of_meaning(word, field);
	if (word.n > LONGEST_NAME)
		return;
	add_name(names, id ? S("#") : S("."), word, S(""), cost);
	if (stem.n > 4 && !words_find(NAMES_OF_STYLE, stem).p)
		add_name(names, id ? S("[id^=\"") : S("[class*=\""), stem, S("\"]"),
			 BY_STEM + cost_of_meaning(stem, field));
	if (!id && tag.n) {
		Buf open = {0};
		buf_printf(&open, "%.*s.", FMT(tag));
		add_name(names, buf_str(&open), word, S(""), cost + 0.4);
		buf_free(&open);
	}
}

static void add_tag(Buf *out, const Dom *dom, uint32_t node)
{
	Buf name = {0};
	dom_add_name(&name, dom, dom->nodes.at[node].name);
	css_add_escaped(out, buf_str(&name), false);
	buf_free(&name);
}

/* The ways to name an element by itself, the best first. */
static Guesses names_of(const Dom *dom, uint32_t index, Str field)
{
	const DomNode *node = &dom->nodes.at[index];
	Guesses names = {0};
	Buf tag = {0}, text = {0}, open = {0};
	add_tag(&tag, dom, index);
	Element element = node->element;
	bool plain = element == EL_DIV || element == EL_SPAN;
	bool telling = element_is(element, HEADING) || element == EL_TIME ||
		       element == EL_ARTICLE || element == EL_MAIN || element == EL_TITLE ||
		       !element;
	add_name(&names, buf_str(&tag), S(""), S(""),
		 element == EL_H1 ? BY_ID
		 : telling        ? BY_STEM
				  : BY_TAG + plain);
	for (uint32_t i = 0; i < node->size && names.n < MOST_TRIED; i++) {
		const Attribute *attribute = &dom->attributes.at[node->start + i];
		Str name = attribute->name,
		    value = html_value(str_upto(attribute->value, (size_t)MOST_TRIED * 10), &text);
		bool id = str_case_eq(name, S("id"));
		if (id || str_case_eq(name, S("class"))) {
			for (Str word; names.n < MOST_TRIED && (word = dom_next_word(&value)).n;)
				add_id_or_class(&names, buf_str(&tag), word, id, field);
		} else if (value.n && value.n <= LONGEST_NAME &&
			   words_find(NAMING_ATTRIBUTE, name).p &&
			   !words_find(NAMES_GENERATED, value).p) {
			open.n = 0;
			buf_printf(&open, "%s[%.*s=\"", element == EL_META ? "meta" : "",
				   FMT(name));
			add_name(&names, buf_str(&open), value, S("\"]"),
				 (str_starts(name, S("item")) || element == EL_META ? BY_DECLARATION
										    : BY_CLASS) +
					 cost_of_meaning(value, field));
		}
	}
	qsort(names.at, names.n, sizeof *names.at, by_cost);
	buf_free(&tag);
	buf_free(&text);
	buf_free(&open);
	return names;
}

typedef struct {
	Guesses *guesses;
	TrialPage *trial;
	const Spot *spot;
	Str field;
	Extent item;
	const char *start; /* what leads from the item's element to the part of it with the spot */
	uint32_t top;      /* that part */
} Guesser;

static void add_guess(const Guesser *guesser, double cost, const char *outer, const char *joint,
		      const char *own)
{
	const Spot *spot = guesser->spot;
	const Attribute *attribute = spot->hit.attribute;
	Buf css = {0};
	buf_printf(&css, "%s%s%s", outer, joint, own);
	if (attribute &&
	    !(option_gives_links(spot->kind) && str_listed(S("href src"), ' ', attribute->name))) {
		css.n -= str_eq(buf_str(&css), S("."));
		buf_addc(&css, '@');
		css_add_escaped(&css, attribute->name, false);
		cost += cost_of_meaning(attribute->name, guesser->field);
	}
	PUSH(*guesser->guesses,
	     (Guess){spot->kind, buf_cstr(&css), spot->cut ? str_dup(str_of(spot->cut)) : NULL,
		     cost + spot->cost, false});
}

/* Puts one more step of a path by position in front of it, and returns that step's cost. */
static double add_step(Buf *path, const Dom *dom, uint32_t node)
{
	size_t position = 0, count = 0;
	EACH_CHILD (sibling, dom, dom->nodes.at[node].parent) {
		count += !dom->nodes.at[sibling].is_text &&
			 str_case_eq(dom->nodes.at[sibling].name, dom->nodes.at[node].name);
		position = sibling == node ? count : position;
	}
	Buf longer = {0};
	buf_add(&longer, S(" > "));
	add_tag(&longer, dom, node);
	if (count > 1)
		buf_printf(&longer, ":nth-of-type(%zu)", position);
	buf_printf(&longer, "%s", buf_cstr(path));
	buf_free(path);
	*path = longer;
	return count > 1 ? BY_POSITION - (dom->nodes.at[node].element == EL_TD) * 3 : 1.5;
}

/* By a label just before the node, as in th:contains("Weight") + td. `path` goes on from the node.
 */
static void add_labelled(const Guesser *guesser, uint32_t node, const char *path, double cost)
{
	TrialPage *trial = guesser->trial;
	const Dom *dom = &trial->page.dom;
	uint32_t label = 0, parent = dom->nodes.at[node].parent;
	EACH_CHILD (sibling, dom, parent)
		label = sibling < node && trial_text(trial, sibling).n ? sibling : label;
	if (!label || trial_text(trial, label).n < 3 ||
	    trial_text(trial, label).n > LONGEST_NAME / 2)
		return;
	Str text = node_text(&trial->selection.reader, (Hit){.node = label});
	Element element = dom->nodes.at[label].element;
	bool is_text = dom->nodes.at[label].is_text;
	bool is_label = element == EL_TH || element == EL_DT || element == EL_LABEL ||
			str_ends(text, S(":"));
	for (size_t i = 0; i < text.n; i++)
		if (ascii_digit(text.p[i]))
			return;
	Buf css = {0};
	buf_add(&css, str_of(guesser->start));
	add_tag(&css, dom, is_text ? parent : label);
	buf_add(&css, S(":contains(\""));
	css_add_escaped(&css, text, true);
	buf_add(&css, is_text ? S("\") > ") : S("\") + "));
	add_tag(&css, dom, node);
	add_guess(guesser, cost + (is_label ? BY_LABEL : BY_POSITION + BY_LABEL), buf_cstr(&css),
		  "", path);
	buf_free(&css);
}

/* Within each ancestor, by the element's own names, and by its position there. */
static void add_nested(const Guesser *guesser, const Guesses *own)
{
	const Dom *dom = &guesser->trial->page.dom;
	Buf path = {0}, outer = {0};
	double steps = 0;
	size_t level = 0;
	for (uint32_t node = guesser->spot->hit.node; node != guesser->top; level++) {
		if (level < 3 && guesser->spot->kind != OPT_ITEM)
			add_labelled(guesser, node, buf_cstr(&path), steps);
		steps += add_step(&path, dom, node);
		node = dom->nodes.at[node].parent;
		if (node == guesser->top ||
		    (level >= ANCESTORS && !dom_attribute(dom, &dom->nodes.at[node], S("id")).n) ||
		    level > 4 * (size_t)ANCESTORS)
			continue;
		Guesses names = names_of(dom, node, guesser->field);
		for (size_t i = 0; i < MIN(names.n, OUTER_NAMES); i++) {
			double cost = 1 + MAX(names.at[i].cost, 0) / 2 + (double)level / 100;
			outer.n = 0;
			buf_printf(&outer, "%s%s", guesser->start, names.at[i].selector);
			for (size_t j = 0; j < MIN(own->n, OWN_NAMES); j++) {
				add_guess(guesser, cost + own->at[j].cost, buf_cstr(&outer), " ",
					  own->at[j].selector);
				if (!level)
					add_guess(guesser, cost + own->at[j].cost + 0.5, outer.p,
						  " > ", own->at[j].selector);
			}
			add_guess(guesser, cost + BY_TAG + steps, buf_cstr(&outer), "", path.p);
			guesser->guesses->at[guesser->guesses->n - 1].by_position =
				*names.at[i].selector == '#';
		}
		guesses_free(&names);
	}
	add_guess(guesser, BY_TAG + steps, *guesser->start ? "+ *" : "", "",
		  path.p + !*guesser->start);
	guesser->guesses->at[guesser->guesses->n - 1].by_position = true;
	buf_free(&path);
	buf_free(&outer);
}

void guesses_add(Guesses *guesses, TrialPage *trial, const Spot *spot, Str name, Extent item)
{
	const Dom *dom = &trial->page.dom;
	uint32_t node = spot->hit.node, top = node;
	while (top > item.node && dom->nodes.at[top].parent >= item.node)
		top = dom->nodes.at[top].parent;
	Guesser guesser = {guesses, trial, spot, name, item, top == item.node ? "" : "+ * ", top};
	if (spot->path) {
		add_guess(&guesser,
			  cost_of_meaning(str_of(strrchr(spot->path, '.') + 1), name) +
				  (double)strlen(spot->path) / 100,
			  "script[type=\"application/ld+json\"]", " | ", spot->path);
	} else if (node == top) {
		add_guess(&guesser, BY_CLASS, top == item.node ? "." : "+ *", "", "");
	} else {
		Guesses own = names_of(dom, node, name);
		/* Rows that are named only as li would be joined by any other list. */
		for (size_t i = 0; i < MIN(own.n, 2 * (size_t)OWN_NAMES); i++)
			add_guess(&guesser,
				  own.at[i].cost +
					  (spot->kind == OPT_ITEM && own.at[i].cost > BY_TAG
						   ? BY_STEM
						   : 0),
				  guesser.start, "", own.at[i].selector);
		add_nested(&guesser, &own);
		guesses_free(&own);
	}
}

void guesses_add_all(Guesses *guesses, TrialPage *trial, const Example *example, Extent item)
{
	const Spot *spots = example->spots.at;
	size_t added = 0;
	/* First what is declared, then what is shown whole, and then the rest. */
	for (int tier = -1; tier <= 1; tier++)
		for (const Spot *spot = spots; spot < spots + example->spots.n; spot++)
			if ((spot->cost < 0 ? -1 : spot->cost > 1) == tier &&
			    spot->hit.node >= item.node && spot->hit.node < item.end &&
			    added++ < MOST_SPOTS)
				guesses_add(guesses, trial, spot, example->name, item);
}

Guess guesses_choose(Guesses *guesses, TrialPage *trial, Judge *judge, void *context)
{
	Guess *best = NULL, chosen = {0};
	double least = INFINITY;
	size_t tried = 0, resorts = 0, work = trial->work;
	if (guesses->n)
		qsort(guesses->at, guesses->n, sizeof(Guess), by_cost);
	for (Guess *guess = guesses->at; guess < guesses->at + guesses->n && guess->cost < least;
	     guess++) {
		if (guess > guesses->at && !by_cost(guess, guess - 1) && !guess->cut)
			continue;
		if ((++tried > MOST_TRIED || trial->work - work > WORK_OF_FIELD) &&
		    (!guess->by_position || ++resorts > MOST_SPOTS))
			continue;
		Rule rule;
		double cost = guess_compile(guess, &rule) ? guess->cost + judge(context, &rule)
							  : INFINITY;
		rule_free(&rule);
		trial_forget(trial);
		if (cost < least) {
			least = cost;
			best = guess;
		}
	}
	if (best) {
		chosen = *best;
		*best = (Guess){0};
	}
	guesses_free(guesses);
	return chosen;
}

bool guess_compile(const Guess *guess, Rule *rule)
{
	*rule = (Rule){.kind = guess->kind};
	return rule_compile(rule, str_of(guess->selector)) &&
	       (!guess->cut || regex_compile(&rule->regex, guess->cut));
}

void guess_add_option(const Guess *guess, Str name, Options *options)
{
	Buf value = {0};
	bool whole_page = guess->kind == OPT_ITEM && strcmp(guess->selector, ".") == 0;
	buf_printf(&value, "%.*s%s%s", FMT(name), name.n && !whole_page ? "=" : "",
		   whole_page ? "" : guess->selector);
	must(options_add(options, guess->kind, buf_str(&value)) &&
	     (!guess->cut || options_add(options, OPT_CUT, str_of(guess->cut))));
	buf_free(&value);
}

void guess_free(Guess *guess)
{
	free(guess->selector);
	free(guess->cut);
	*guess = (Guess){0};
}
