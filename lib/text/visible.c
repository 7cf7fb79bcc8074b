#include "text/visible.h"

#include "base/error.h"
#include "html/looks.h"

static bool is_never_shown(const DomNode *node)
{
	if (node->foreign)
		return element_is(element_named(node->name), UNSEEN);
	return element_is(node->element, UNSEEN) && node->element != EL_DESC;
}

/* The readings of ruby stand above a word, and would cut it in pieces. */
static bool is_reading(const DomNode *node)
{
	return node->element == EL_RT || node->element == EL_RP;
}

void visible_mark(Dom *dom, uint32_t shown)
{
	DomNode *nodes = dom->nodes.at;
	for (DomNode *node = nodes + 1; node < nodes + dom->nodes.n; node++) {
		node->hides =
			is_never_shown(node) ||
			(node != nodes + shown && (is_reading(node) || looks_hidden(dom, node)));
		node->hidden = node->hides || nodes[node->parent].hidden;
	}
}

/* How much text a node shows, or would if it did not hide. */
static size_t text_within(const Dom *dom, uint32_t root)
{
	size_t size = 0;
	for (uint32_t i = root + 1; i < dom->nodes.at[root].end;) {
		const DomNode *node = &dom->nodes.at[i];
		size += node->is_text && !node->blank ? node->size : 0;
		i = node->hides ? node->end : i + 1;
	}
	return size;
}

void visible_reveal_page(Dom *dom)
{
	enum { LEAST_REVEALED = 2000 };
	DomNode *nodes = dom->nodes.at;
	size_t enough = MAX(2 * text_within(dom, 0), LEAST_REVEALED);
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		bool within_hidden = nodes[nodes[i].parent].hidden;
		if (nodes[i].hides && !nodes[i].removed && !within_hidden && nodes[i].element &&
		    !element_is(nodes[i].element, UNSEEN) && text_within(dom, i) > enough)
			nodes[i].hides = false;
		nodes[i].hidden = nodes[i].hides || within_hidden;
	}
}

/* Appends `count` nodes, which are a subtree that had the index `from`, within a div. */
static void add_match(Dom *matches, const DomNode *subtree, uint32_t from, uint32_t count)
{
	uint32_t div = (uint32_t)matches->nodes.n, shift = div + 1 - from;
	PUSH(matches->nodes,
	     (DomNode){.name = S("div"), .element = EL_DIV, .end = div + 1 + count});
	for (uint32_t i = 0; i < count; i++) {
		DomNode node = subtree[i];
		node.parent = i ? node.parent + shift : div;
		node.end += shift;
		node.hides = i ? node.hides : is_never_shown(&node);
		node.hidden = node.hides || matches->nodes.at[node.parent].hidden;
		PUSH(matches->nodes, node);
	}
}

static void add_string(Dom *matches, Dom *dom, Str text)
{
	DomNode node = {.end = 1,
			.start = (uint32_t)dom->text.n,
			.size = (uint32_t)text.n,
			.is_text = true};
	buf_add(&dom->text, text);
	add_match(matches, &node, 0, 1);
}

static void add_matches(Dom *matches, Dom *dom, const Hits *hits)
{
	uint32_t copied_until = 0;
	Buf text = {0};
	for (size_t i = 0; i < hits->n; i++) {
		const Hit *hit = &hits->at[i];
		DomNode *match = &dom->nodes.at[hit->node];
		if (hit->node < copied_until || match->removed)
			continue;
		if (hit->attribute) {
			add_string(matches, dom, html_value(hit->attribute->value, &text));
			continue;
		}
		if (match->is_text && !match->size) { /* a script's or a style's */
			text.n = 0;
			dom_add_text(&text, dom, match);
			add_string(matches, dom, buf_str(&text));
		} else {
			add_match(matches, match, hit->node, match->end - hit->node);
		}
		copied_until = match->end;
	}
	buf_free(&text);
}

static bool keep_matches(Dom *dom, const Query *query, QueryPage *page, QueryResult *result)
{
	if (!query_run(query, page, (Hit){0}, result))
		return fail("--content: %s", failure());
	Dom matches = {0};
	PUSH(matches.nodes, (DomNode){0});
	if (result->kind == RESULT_NODES)
		add_matches(&matches, dom, &result->hits);
	else
		add_string(&matches, dom, buf_str(&result->value));
	matches.nodes.at[0].end = (uint32_t)matches.nodes.n;
	free(dom->nodes.at);
	memcpy(&dom->nodes, &matches.nodes, sizeof dom->nodes);
	return true;
}

/* A block or a cell stays, empty, so that the words and the columns around it stay apart. */
static void remove_subtree(Dom *dom, uint32_t root)
{
	DomNode *nodes = dom->nodes.at;
	if (nodes[root].removed)
		return;
	Element element = nodes[root].element;
	bool stays = element_is(element, OWN_LINE | TABLE_PART) && !element_is(element, VOID);
	nodes[root].removed = true;
	nodes[root].hides |= !stays;
	nodes[root].hidden |= !stays;
	for (uint32_t i = root + 1; i < nodes[root].end; i++)
		nodes[i].removed = nodes[i].hides = nodes[i].hidden = true;
}

static bool remove_matches(Dom *dom, const Query *query, QueryPage *page, QueryResult *result)
{
	if (!query_run(query, page, (Hit){0}, result))
		return fail("--remove: %s", failure());
	bool ok = result->kind == RESULT_NODES;
	for (size_t i = 0; ok && i < result->hits.n; i++) {
		Hit match = result->hits.at[i];
		if ((ok = match.node && !match.attribute))
			remove_subtree(dom, match.node);
	}
	return ok || fail("--remove: the selector must match elements, not attributes or values");
}

bool visible_select(Dom *dom, const Query *content, const Queries *removed, Str url)
{
	QueryPage page;
	QueryResult result = {0};
	bool ok = query_page_open(&page, dom, url, S(""));
	for (size_t i = 0; ok && i < removed->n; i++)
		ok = remove_matches(dom, &removed->at[i], &page, &result);
	ok = ok && (!content || keep_matches(dom, content, &page, &result));
	query_result_free(&result);
	query_page_close(&page);
	return ok;
}
