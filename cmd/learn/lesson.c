#include "learn/lesson.h"

#include "declared/declared.h"
#include "extract/auto/product.h"
#include "extract/auto/shop_page.h"
#include "extract/rules/number.h"

#include <math.h>

/* Bounds on the search for rows: the places tried, the levels above each, and the rows sampled. */
enum { MOST_PLACES = 16, MOST_LEVELS = 8, MOST_SAMPLED = 40, LONGEST_CLASS = 300 };
/* What a rule's results add to its cost, on the scale of guess.c. */
enum { IF_AMBIGUOUS = 2, IF_ELSEWHERE = 3, IF_ALL_ARE_MISSED = 40 };

typedef ARRAY(uint32_t) NodeList;

typedef struct {
	TrialPage *trial;
	const Examples *examples;
	ShopPage shop;
	uint64_t *paths;        /* of each node: a hash of its name and those of its ancestors */
	uint32_t row;           /* that has the examples, or 0 for the page */
	NodeList rows;          /* that one and those like it, in order */
	const Example *example; /* that is being learned */
	ARRAY(Rule) fields;     /* that have been */
} Learner;

/* The example's best spot within those nodes, or NULL. */
static const Spot *spot_within(const Example *example, Extent extent)
{
	const Spot *best = NULL;
	for (const Spot *spot = example->spots.at; spot < example->spots.at + example->spots.n;
	     spot++)
		if (spot->hit.node >= extent.node && spot->hit.node < extent.end && !spot->path &&
		    (!best || spot->cost < best->cost))
			best = spot;
	return best;
}

/* A row may be two siblings, as a dt and its dd are. */
static Extent with_sibling(const TrialPage *trial, uint32_t item)
{
	const DomNode *node = trial_node(trial, item);
	uint32_t next = node->end, end = trial_node(trial, node->parent)->end;
	while (next < end && trial_node(trial, next)->is_text)
		next++;
	return (Extent){item, next < end ? trial_node(trial, next)->end : node->end};
}

Extent extent_for(const TrialPage *trial, uint32_t item, const Example *example)
{
	Extent own = {item, trial_node(trial, item)->end};
	return !item || spot_within(example, own) ? own : with_sibling(trial, item);
}

/* Whether two elements share half of the classes of the one that has fewer. */
static bool have_like_classes(const TrialPage *trial, uint32_t a, uint32_t b)
{
	const Dom *dom = &trial->page.dom;
	Str ours = str_upto(dom_attribute(dom, &dom->nodes.at[a], S("class")), LONGEST_CLASS);
	Str theirs = str_upto(dom_attribute(dom, &dom->nodes.at[b], S("class")), LONGEST_CLASS);
	size_t shared = 0, counts[2] = {0};
	for (Str rest = theirs; dom_next_word(&rest).n;)
		counts[1]++;
	for (Str word; (word = dom_next_word(&ours)).n; counts[0]++)
		shared += str_contains(theirs, word);
	Element element = dom->nodes.at[a].element;
	return element_is(element, TABLE_PART) || element == EL_LI ||
	       (counts[0] && counts[1] ? 2 * shared >= MIN(counts[0], counts[1])
				       : counts[0] + counts[1] <= 1);
}

/* Whether a row has a filled element in the place of that spot. */
static bool has_place_of(const Learner *learner, Extent row, const Spot *spot)
{
	uint32_t model = spot->hit.node;
	for (uint32_t i = row.node; i < row.end; i++)
		if (learner->paths[i] == learner->paths[model] &&
		    (spot->hit.attribute || trial_text(learner->trial, i).n) &&
		    have_like_classes(learner->trial, i, model))
			return true;
	return false;
}

/* Whether their parents look alike, and for the rows of tables whether the tables do. */
static bool have_like_parents(const TrialPage *trial, uint32_t a, uint32_t b)
{
	do {
		a = trial_node(trial, a)->parent;
		b = trial_node(trial, b)->parent;
	} while (element_is(trial_node(trial, a)->element, TABLE_PART));
	const Dom *dom = &trial->page.dom;
	return have_like_classes(trial, a, b) &&
	       (dom->nodes.at[a].element != EL_TABLE ||
		!dom_attribute(dom, &dom->nodes.at[a], S("class")).n ==
			!dom_attribute(dom, &dom->nodes.at[b], S("class")).n);
}

/* The elements that stand where the row does, look like it, and have most of its fields. */
static NodeList find_like_rows(const Learner *learner, uint32_t row)
{
	const TrialPage *trial = learner->trial;
	const Examples *examples = learner->examples;
	NodeList rows = {0};
	const Spot **spots = mem_new(examples->n * sizeof(Spot *));
	bool pairs = false, whole = true, varied = false;
	for (size_t i = 0; i < examples->n; i++) {
		spots[i] = spot_within(&examples->at[i], extent_for(trial, row, &examples->at[i]));
		whole &= spots[i] != NULL;
		pairs |= spots[i] && spots[i]->hit.node >= trial_node(trial, row)->end;
	}
	for (uint32_t node = 1; whole && node < trial->page.dom.nodes.n; node++) {
		if (learner->paths[node] != learner->paths[row] ||
		    !have_like_classes(trial, node, row) || !have_like_parents(trial, node, row))
			continue;
		Extent own = {node, trial_node(trial, node)->end},
		       next = {own.end, with_sibling(trial, node).end};
		size_t fields = 0;
		for (size_t i = 0; i < examples->n; i++)
			fields += has_place_of(
				learner,
				spots[i]->hit.node < trial_node(trial, row)->end ? own : next,
				spots[i]);
		if (pairs ? fields < examples->n : 2 * fields < examples->n)
			continue;
		PUSH(rows, node);
		varied |= !str_eq(trial_text(trial, node), trial_text(trial, row)) ||
			  !trial_text(trial, row).n;
	}
	rows.n *= varied; /* a page may have one thing twice, for two sizes of screen */
	free(spots);
	return rows;
}

/* Whether each example has a spot within the element, or with `pairs` within it and its sibling. */
static bool has_all(const Learner *learner, uint32_t node, bool pairs)
{
	Extent extent = pairs ? with_sibling(learner->trial, node)
			      : (Extent){node, trial_node(learner->trial, node)->end};
	for (size_t i = 0; i < learner->examples->n; i++)
		if (!spot_within(&learner->examples->at[i], extent))
			return false;
	return true;
}

/* The least element around a spot that has all the values and has its likes; then the whole of it.
 */
static uint32_t row_around(const Learner *learner, uint32_t node, bool pairs, NodeList *rows)
{
	uint32_t row = 0;
	for (int level = 0; node && level < MOST_LEVELS;
	     node = trial_node(learner->trial, node)->parent) {
		Element element = trial_node(learner->trial, node)->element;
		if (!has_all(learner, node, pairs) || (pairs && has_all(learner, node, false)))
			continue;
		level++;
		NodeList like = find_like_rows(learner, node);
		bool is_cell = (element == EL_TD || element == EL_TH) && learner->examples->n == 1;
		bool better = like.n > 1 && (!row || like.n == rows->n) && !is_cell &&
			      !(pairs && element == EL_TD);
		free(better ? rows->at : like.at);
		if (better) {
			*rows = like;
			row = node;
		}
		if (row &&
		    (!better || element == EL_LI || element == EL_TR || element == EL_ARTICLE))
			break;
	}
	return row;
}

/* Of the places that have all the values, the one with the most rows, unless it is hidden. */
static void find_rows(Learner *learner, bool pairs)
{
	double most = 0;
	size_t places = 0;
	const Examples *examples = learner->examples;
	const Example *rarest = examples->at;
	for (const Example *each = examples->at; each < examples->at + examples->n; each++)
		rarest = each->spots.n < rarest->spots.n ? each : rarest;
	for (const Example *each = examples->at; each < examples->at + examples->n; each++) {
		for (size_t i = 0, end = 0; (pairs || each == rarest) && i < each->spots.n &&
					    places < 4 * (size_t)MOST_PLACES;
		     i++) {
			const Spot *spot = &each->spots.at[i];
			if (spot->path || spot->hit.node < end)
				continue;
			NodeList rows = {0};
			uint32_t row = row_around(learner, spot->hit.node, pairs, &rows);
			double cost = 0;
			for (size_t j = 0; row && j < examples->n; j++)
				cost += MAX(spot_within(&examples->at[j],
							extent_for(learner->trial, row,
								   &examples->at[j]))
							    ->cost -
						    1,
					    0);
			double weight = (double)rows.n / (1 + cost * cost);
			places++;
			end = row ? trial_node(learner->trial, row)->end : 0;
			free(weight > most ? learner->rows.at : rows.at);
			if (weight > most) {
				most = weight;
				learner->row = row;
				learner->rows = rows;
			}
		}
	}
}

/* Whether the row is a label and its value, as in a table of one thing's properties. */
static bool is_property(const Learner *learner)
{
	const TrialPage *trial = learner->trial;
	uint32_t first = 0, parts = 0;
	EACH_CHILD (child, &trial->page.dom, learner->row)
		if (trial_text(trial, child).n && !parts++)
			first = child;
	Element element = trial_node(trial, learner->row)->element,
		label = trial_node(trial, first)->element;
	return element == EL_DD || (parts == 2 &&
				    !spot_within(learner->examples->at,
						 (Extent){first, trial_node(trial, first)->end}) &&
				    (label == EL_TH || label == EL_DT || label == EL_TD ||
				     str_ends(trial_text(trial, first), S(":"))));
}

/* Whether the values are about the page itself: one is its only heading, or all are its product's.
 */
static bool is_about_page(const Learner *learner)
{
	TrialPage *trial = learner->trial;
	const Examples *examples = learner->examples;
	size_t headings = 0, in_product = 0;
	bool in_heading = false;
	for (uint32_t i = 1; i < trial->page.dom.nodes.n; i++) {
		headings += trial_node(trial, i)->element == EL_H1;
		for (size_t j = 0; trial_node(trial, i)->element == EL_H1 && j < examples->n; j++)
			in_heading |=
				str_eq(trial_text(trial, i), buf_str(&examples->at[j].folded));
	}
	Facts facts;
	Buf product[PRODUCT_FIELDS] = {0};
	declared_read(&facts, &trial->page.dom);
	if (product_read(product, &trial->page, &facts) && examples->n == 1)
		in_product = examples->at[0].numbers[0].n > 0;
	for (ProductField field = 0; field < PRODUCT_FIELDS; buf_free(&product[field++]))
		for (size_t i = 0; i < examples->n; i++)
			in_product +=
				example_is(&examples->at[i],
					   field == PRODUCT_PRICE ? OPT_NUMBER_FIELD : OPT_FIELD,
					   buf_str(&product[field]));
	facts_free(&facts);
	return (in_heading && headings <= 2) || in_product >= examples->n ||
	       (examples->n == 1 && (learner->rows.n < 3 || is_property(learner)));
}

/* The rule must give the value in its own row, and should give one value in each of the others. */
static double judge_field(void *context, Rule *rule)
{
	Learner *learner = context;
	TrialPage *trial = learner->trial;
	const Hits *hits = &trial->selection.found.hits;
	if (trial_read(trial, rule, learner->row) != 1 ||
	    !example_is(learner->example, rule->kind, rule_value(rule, 0)))
		return INFINITY;
	double cost = !learner->row && !rule->path.n &&
				      shop_is_elsewhere(&learner->shop, hits->at[0].node)
			      ? IF_ELSEWHERE
			      : 0;
	bool ambiguous = false;
	/* A further match would take the first one's place on a page that lacks that. */
	for (size_t i = 1; i < hits->n && !ambiguous && !rule->path.n; i++)
		if (!str_eq(trial_text(trial, hits->at[i].node),
			    trial_text(trial, hits->at[0].node)) &&
		    !rule->regex.pattern.code &&
		    !(selection_is_struck(&trial->selection, hits->at[0].node) &&
		      number_is_in(trial_text(trial, hits->at[0].node))))
			ambiguous = true;
	cost += ambiguous * IF_AMBIGUOUS;
	size_t sampled = MIN(learner->rows.n, MOST_SAMPLED);
	for (size_t i = 0; i < sampled; i++)
		if (trial_read(trial, rule, learner->rows.at[i * learner->rows.n / sampled]) != 1)
			cost += (double)IF_ALL_ARE_MISSED / (double)sampled;
	return cost;
}

/* The rule should match the rows, and nothing else that would give an item. */
static double judge_item(void *context, Rule *rule)
{
	Learner *learner = context;
	const NodeList *rows = &learner->rows;
	Hits hits = trial_match(learner->trial, rule);
	size_t found = 0, extra = 0, next = 0;
	bool own = false;
	for (size_t i = 0; i < hits.n && extra <= rows->n; i++) {
		uint32_t node = hits.at[i].node;
		while (next < rows->n && rows->at[next] < node)
			next++;
		bool is_row = next < rows->n && rows->at[next] == node, gives = false;
		for (size_t j = 0; !is_row && !gives && j < learner->fields.n; j++)
			gives = trial_read(learner->trial, &learner->fields.at[j], node);
		own |= node == learner->row;
		found += is_row;
		extra += gives;
	}
	free(hits.at);
	double wrong = (double)(rows->n - found) + (double)extra / 2;
	return own ? (wrong ? 2 * IF_AMBIGUOUS : 0) +
			       2 * IF_ALL_ARE_MISSED * wrong / (double)rows->n
		   : INFINITY;
}

static Guess learn_item(Learner *learner, const Lesson *lesson)
{
	TrialPage *trial = learner->trial;
	Guesses guesses = {0};
	guesses_add(&guesses, trial, &(Spot){{.node = learner->row}, .kind = OPT_ITEM}, S(""),
		    (Extent){0});
	/* Rows that have no good name may be known by their first field. */
	const char *field = lesson->fields.at[0].selector;
	for (size_t i = guesses.n; i--;) {
		Guess guess = guesses.at[i];
		char *position = strstr(guess.selector, ":nth-of-type"), *last = position;
		while (position && (position = strstr(position + 1, ":nth-of-type")))
			last = position;
		if (last && !strchr(last, ' '))
			*last = '\0'; /* the row's own position would make it the only one */
		Buf css = {0};
		if (field && strcmp(field, ".") != 0 && !strchr(field, '@')) {
			buf_printf(&css, "%s:has(%s)", guess.selector, field);
			PUSH(guesses, (Guess){OPT_ITEM, buf_cstr(&css), NULL,
					      guess.cost + IF_AMBIGUOUS, guess.by_position});
		}
	}
	return guesses_choose(&guesses, trial, judge_item, learner);
}

Lesson lesson_learn(TrialPage *trial, const Examples *examples, bool only_rows)
{
	const Dom *dom = &trial->page.dom;
	Learner learner = {trial, examples, .paths = mem_new(dom->nodes.n * sizeof(uint64_t))};
	for (uint32_t i = 1; i < dom->nodes.n; i++)
		if (!dom->nodes.at[i].is_text)
			learner.paths[i] = learner.paths[dom->nodes.at[i].parent] * 31 +
					   str_hash(dom->nodes.at[i].name);
	shop_page_read(&learner.shop, dom, S(""));
	find_rows(&learner, false);
	if (learner.rows.n < 3 && examples->n > 1)
		find_rows(&learner, true);
	if (learner.row && !only_rows && is_about_page(&learner))
		learner.rows.n = learner.row = 0;

	Lesson lesson = {0};
	for (learner.example = examples->at; learner.example < examples->at + examples->n;
	     learner.example++) {
		Guesses guesses = {0};
		guesses_add_all(&guesses, trial, learner.example,
				extent_for(trial, learner.row, learner.example));
		Guess best = guesses_choose(&guesses, trial, judge_field, &learner);
		PUSH(lesson.fields, best);
		if (best.selector) {
			PUSH(learner.fields, (Rule){0});
			guess_compile(&best, &learner.fields.at[learner.fields.n - 1]);
		}
	}
	lesson.item = learner.row ? learn_item(&learner, &lesson)
				  : (Guess){OPT_ITEM, .selector = str_dup(S("."))};
	for (size_t i = 0; i < learner.fields.n; i++)
		rule_free(&learner.fields.at[i]);
	free(learner.fields.at);
	shop_page_free(&learner.shop);
	free(learner.paths);
	free(learner.rows.at);
	return lesson;
}

void lesson_free(Lesson *lesson)
{
	guess_free(&lesson->item);
	for (size_t i = 0; i < lesson->fields.n; i++)
		guess_free(&lesson->fields.at[i]);
	free(lesson->fields.at);
}

/* The links must lead to other pages of this listing: on its site, and with a number or a query. */
static double judge_next_page(void *context, Rule *rule)
{
	TrialPage *trial = context;
	Str own = url_text(&trial->page.url), origin = url_origin(&trial->page.url);
	size_t count = trial_read(trial, rule, 0), others = 0;
	for (size_t i = 0; i < count; i++) {
		Str link = rule_value(rule, i);
		if (!str_starts(link, origin))
			return INFINITY;
		for (size_t j = origin.n; j < link.n && !str_eq(link, own); j++)
			others += ascii_digit(link.p[j]) || link.p[j] == '?';
	}
	bool several = count > 1 && !str_eq(rule_value(rule, 0), rule_value(rule, count - 1));
	return !others ? INFINITY : several ? (double)IF_ALL_ARE_MISSED : 0;
}

Guess next_page_learn(TrialPage *trial)
{
	Guesses guesses = {0};
	Str usual = S(
		"a[rel~=next],link[rel~=next],a.next,.next a,a[class*=next i],[class*=next i] > a,a[aria-label*=next i],a[title*=next i]");
	while (usual.n)
		PUSH(guesses,
		     (Guess){OPT_VISIT, str_dup(str_cut(&usual, ',')), .cost = (double)guesses.n});
	for (uint32_t i = 1; i < trial->page.dom.nodes.n && guesses.n < MOST_SAMPLED; i++) {
		if (trial_node(trial, i)->element != EL_A || trial_text(trial, i).n > LONGEST_CLASS)
			continue;
		Str text = node_text(&trial->selection.reader, (Hit){.node = i});
		if (!words_find(NEXT_PAGE, text).p)
			continue;
		Buf css = {0};
		buf_add(&css, S("a:contains(\""));
		css_add_escaped(&css, str_trim(str_cut(&text, '(')),
				true); /* "Next page (Kettle)" */
		buf_add(&css, S("\")"));
		PUSH(guesses,
		     (Guess){OPT_VISIT, buf_cstr(&css), .cost = MOST_PLACES + 1.0 / (double)css.n});
	}
	/* With only numbers to choose from, all of them are followed. */
	PUSH(guesses, (Guess){OPT_VISIT, str_dup(S(":is([class*=pagina i], [class*=pager i]) a")),
			      .cost = -0.5 + IF_ALL_ARE_MISSED});
	return guesses_choose(&guesses, trial, judge_next_page, trial);
}
