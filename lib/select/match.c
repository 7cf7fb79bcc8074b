#include "select/match.h"

/* Reading this many bytes counts as one step. */
enum { BYTES_A_STEP = 16 };

/* Indexes of elements, in order and without repeats. */
typedef ARRAY(uint32_t) ElementSet;

static const ElementSet *whole_set(Matcher *matcher, StepKind kind, const Selector *selector,
				   const SelectorStep *position);

/* How many members come before that node. */
static size_t rank_in(const ElementSet *set, uint32_t node)
{
	size_t low = 0, high = set->n;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (set->at[middle] < node)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_member(const ElementSet *set, uint32_t node)
{
	size_t rank = rank_in(set, node);
	return rank < set->n && set->at[rank] == node;
}

static int by_index(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	return (a > b) - (a < b);
}

static void put_in_order(ElementSet *set)
{
	size_t kept = 1;
	while (kept < set->n && set->at[kept - 1] < set->at[kept])
		kept++;
	if (kept >= set->n)
		return;
	qsort(set->at, set->n, sizeof *set->at, by_index);
	kept = 1;
	for (size_t i = 1; i < set->n; i++)
		if (set->at[i] != set->at[kept - 1])
			set->at[kept++] = set->at[i];
	set->n = kept;
}

/* In XML, a name in a selector stands for itself and for its lower case. */
static bool is_named(const Dom *dom, Str name, Str wanted)
{
	if (name.n != wanted.n)
		return false;
	bool lower = true;
	for (size_t i = 0; i < name.n && lower; i++)
		lower = (dom->xml ? name.p[i] : ascii_lower(name.p[i])) == ascii_lower(wanted.p[i]);
	return lower || str_eq(name, wanted);
}

static const Attribute *find_attribute(const Dom *dom, const DomNode *node, Str name)
{
	for (uint32_t i = 0; i < node->size && !node->is_text; i++)
		if (is_named(dom, dom->attributes.at[node->start + i].name, name))
			return &dom->attributes.at[node->start + i];
	return NULL;
}

/* Selectors 4, 6.1 and 6.2. Nothing has the empty string as a part. */
static bool compare(char sign, Str value, Str wanted, bool any_case)
{
	bool (*same)(Str, Str) = any_case ? str_case_eq : str_eq;
	if (value.n < wanted.n || (!wanted.n && sign != '=' && sign != '|'))
		return false;
	if (sign == '=')
		return same(value, wanted);
	if (sign == '$')
		return same(str_from(value, value.n - wanted.n), wanted);
	if (sign == '^' || sign == '|')
		return same(str_upto(value, wanted.n), wanted) &&
		       (sign == '^' || value.n == wanted.n || value.p[wanted.n] == '-');
	if (sign == '~') {
		for (Str word; (word = dom_next_word(&value)).n;)
			if (same(word, wanted))
				return true;
		return false;
	}
	for (; any_case && value.n >= wanted.n; value = str_from(value, 1))
		if (str_case_starts(value, wanted))
			return true;
	return str_contains(value, wanted);
}

static bool has_attribute(Matcher *matcher, const DomNode *node, const SelectorStep *step)
{
	const Attribute *attribute = find_attribute(matcher->dom, node, buf_str(&step->name));
	if (!attribute || !step->sign)
		return attribute;
	matcher->work += attribute->value.n / BYTES_A_STEP;
	return compare(step->sign, html_value(attribute->value, &matcher->text),
		       buf_str(&step->value),
		       step->case_rule == ANY_CASE ||
			       (step->case_rule == ANY_CASE_IN_HTML && !matcher->dom->xml));
}

/* Each run of white space counts as one space, and none counts at the ends. */
static bool contains(Matcher *matcher, const DomNode *element, Str wanted)
{
	Buf *text = &matcher->text;
	text->n = 0;
	for (const DomNode *node = element; node < matcher->dom->nodes.at + element->end; node++) {
		matcher->work++;
		if (node->is_text)
			dom_add_text(text, matcher->dom, node);
	}
	matcher->work += text->n / BYTES_A_STEP;
	dom_collapse(text, 0);
	return wanted.n && str_contains(buf_str(text), wanted);
}

static bool passes(Matcher *matcher, uint32_t index, const SelectorStep *step)
{
	const DomNode *node = &matcher->dom->nodes.at[index];
	switch (step->kind) {
	case STEP_TYPE:
		return is_named(matcher->dom, node->name, buf_str(&step->name));
	case STEP_ATTRIBUTE:
		return has_attribute(matcher, node, step);
	case STEP_CONTAINS:
		return contains(matcher, node, buf_str(&step->value));
	case STEP_ROOT:
		return !node->parent;
	default:
		return node->end == index + 1;
	}
}

/* Keeps the members that pass a test. */
static void filter(Matcher *matcher, ElementSet *set, const SelectorStep *step)
{
	const ElementSet *listed = set->n && step->kind >= STEP_POSITION
					   ? whole_set(matcher, step->kind, &step->inner, step)
					   : NULL;
	size_t kept = 0;
	for (size_t i = 0; i < set->n && ++matcher->work <= STEP_LIMIT; i++)
		if (listed ? is_member(listed, set->at[i]) != (step->kind == STEP_NOT)
			   : passes(matcher, set->at[i], step))
			set->at[kept++] = set->at[i];
	set->n = kept;
}

/* Replaces the set with the elements that a combinator leads to from its members. */
static void move_forward(Matcher *matcher, ElementSet *set, char sign)
{
	const DomNode *nodes = matcher->dom->nodes.at;
	ElementSet reached = {0};
	bool down = sign == ' ' || sign == '>';
	uint32_t covered = 0; /* the end of the last member whose descendants were all reached */
	for (size_t i = 0; i < set->n && matcher->work <= STEP_LIMIT; i++) {
		uint32_t from = set->at[i], end = nodes[down ? from : nodes[from].parent].end;
		if (from < covered)
			continue;
		covered = sign == ' ' ? end : 0;
		for (uint32_t to = down ? from + 1 : nodes[from].end; to < end;
		     to = sign == ' ' ? to + 1 : nodes[to].end) {
			matcher->work++;
			if (nodes[to].is_text)
				continue;
			PUSH(reached, to);
			/* A later sibling that is a member will reach the rest itself. */
			if (sign == '+' || (sign == '~' && is_member(set, to)))
				break;
		}
	}
	put_in_order(&reached);
	free(set->at);
	*set = reached;
}

/* Replaces the set with the elements from which a combinator leads to any of its members. */
static void move_back(Matcher *matcher, ElementSet *set, char sign)
{
	const Dom *dom = matcher->dom;
	bool *leads = mem_new(dom->nodes.n); /* of a parent: from it, or from its next child back */
	ElementSet reached = {0};
	bool down = sign == ' ' || sign == '>';
	matcher->work += dom->nodes.n;
	for (uint32_t i = (uint32_t)dom->nodes.n; --i;) {
		uint32_t parent = dom->nodes.at[i].parent;
		if (dom->nodes.at[i].is_text)
			continue;
		bool member = set->n && set->at[set->n - 1] == i, found = leads[down ? i : parent];
		set->n -= member;
		if (found)
			PUSH(reached, i);
		leads[parent] = member || (sign != '+' && leads[parent]) || (sign == ' ' && found);
	}
	put_in_order(&reached);
	free(leads);
	free(set->at);
	*set = reached;
}

/* Empties `members` into `set`, which may then be out of order. */
static void pour(ElementSet *members, ElementSet *set)
{
	for (size_t i = 0; i < members->n; i++)
		PUSH(*set, members->at[i]);
	members->n = 0;
}

static void walk_forward(Matcher *matcher, const Selector *selector, uint32_t from,
			 ElementSet *found)
{
	ElementSet set = {0};
	PUSH(set, from);
	for (size_t i = 0; i < selector->steps.n; i++) {
		const SelectorStep *step = &selector->steps.at[i];
		if (step->kind == STEP_COMMA) {
			pour(&set, found);
			PUSH(set, from);
		} else if (step->kind == STEP_MOVE) {
			move_forward(matcher, &set, step->sign);
		} else {
			filter(matcher, &set, step);
		}
	}
	pour(&set, found);
	put_in_order(found);
	free(set.at);
}

/* For :has(), finds the elements from which the selector finds anything. */
static void walk_back(Matcher *matcher, const Selector *selector, ElementSet *found)
{
	ElementSet set = {0};
	for (size_t i = selector->steps.n + 1; i-- && matcher->work <= STEP_LIMIT;) {
		const SelectorStep *step = &selector->steps.at[i];
		if (i == selector->steps.n || step->kind == STEP_COMMA) {
			pour(&set, found);
			PUSH(set, 0);
			move_forward(matcher, &set, ' ');
		} else if (step->kind == STEP_MOVE) {
			move_back(matcher, &set, step->sign);
		} else {
			filter(matcher, &set, step);
		}
	}
	pour(&set, found);
	free(set.at);
}

static void find_positions(Matcher *matcher, const SelectorStep *step, ElementSet *found)
{
	const Dom *dom = matcher->dom;
	uint32_t count = (uint32_t)dom->nodes.n, *children = mem_new(count * sizeof *children);
	matcher->work += count;
	for (uint32_t i = 1; i < count; i++) {
		uint32_t index = step->from_end ? count - i : i;
		const DomNode *node = &dom->nodes.at[index];
		if (node->is_text ||
		    (step->name.n && !is_named(dom, node->name, buf_str(&step->name))))
			continue;
		int64_t past = ++children[node->parent] - step->b;
		if (step->a ? past % step->a == 0 && past / step->a >= 0 : !past)
			PUSH(*found, index);
	}
	free(children);
}

/* The elements of the whole page that a selector or a position matches, which are found once. */
static const ElementSet *whole_set(Matcher *matcher, StepKind kind, const Selector *selector,
				   const SelectorStep *position)
{
	Str key = {(const char *)&selector->serial, sizeof selector->serial};
	ElementSet *set = map_get(&matcher->sets, key);
	if (set)
		return set;
	map_put(&matcher->sets, key, set = mem_new(sizeof *set));
	if (kind == STEP_POSITION)
		find_positions(matcher, position, set);
	else if (kind == STEP_HAS)
		walk_back(matcher, selector, set);
	else
		walk_forward(matcher, selector, 0, set);
	put_in_order(set);
	return set;
}

void matcher_find(Matcher *matcher, const Css *css, uint32_t from, Hits *hits)
{
	const Dom *dom = matcher->dom;
	ElementSet own = {0};
	const ElementSet *set = &own;
	size_t first = 0, end;
	if (css->relative || !css->elements.steps.n) {
		walk_forward(matcher, &css->elements, from, &own);
		end = own.n;
	} else {
		/* As in querySelectorAll, only the last element has to lie within `from`. */
		set = whole_set(matcher, STEP_IS, &css->elements, NULL);
		first = rank_in(set, from + 1);
		end = rank_in(set, dom->nodes.at[from].end);
	}
	matcher->work += end - first;
	for (size_t i = first; i < end; i++) {
		Hit hit = {.node = set->at[i]};
		if (!css->attribute.n ||
		    (hit.attribute = find_attribute(dom, &dom->nodes.at[hit.node],
						    buf_str(&css->attribute))))
			PUSH(*hits, hit);
	}
	free(own.at);
}

static void free_set(void *set)
{
	free(((ElementSet *)set)->at);
	free(set);
}

void matcher_free(Matcher *matcher)
{
	map_free(&matcher->sets, free_set);
	buf_free(&matcher->text);
}
