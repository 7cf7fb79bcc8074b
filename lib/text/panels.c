#include "text/panels.h"

#include "base/map.h"
#include "text/icons.h"
#include "text/names.h"
#include "text/plain.h"

enum { LARGEST_TAB = 48 /* nodes */, LONGEST_LABEL = 200, MOST_TABS = 64, MOST_WRAPPERS = 3 };

typedef struct {
	uint32_t at[MOST_TABS];
	size_t n; /* which goes on counting past MOST_TABS */
} NodeList;

typedef struct {
	uint32_t tab;   /* of a panel */
	uint32_t panel; /* of a tab */
} Partner;

typedef struct {
	Dom *dom;
	Map by_id;         /* filled on first use */
	Partner *partners; /* by node; NULL until there is a panel */
} Opener;

static Str attribute(const Dom *dom, uint32_t index, Str name)
{
	return dom_attribute(dom, &dom->nodes.at[index], name);
}

static bool has_role(const Dom *dom, uint32_t index, Str role)
{
	return str_eq(attribute(dom, index, S("role")), role);
}

static void list_node(NodeList *list, uint32_t index)
{
	if (list->n++ < MOST_TABS)
		list->at[list->n - 1] = index;
}

/* The element with the first of these ids, or 0. */
static uint32_t find_id(Opener *opener, Str ids)
{
	DomNode *nodes = opener->dom->nodes.at;
	if (ids.n && !opener->by_id.n)
		for (uint32_t i = (uint32_t)opener->dom->nodes.n; i--;)
			if (!i || attribute(opener->dom, i, S("id")).n)
				map_put(&opener->by_id, attribute(opener->dom, i, S("id")),
					&nodes[i]);
	const DomNode *node = map_get(&opener->by_id, str_cut(&ids, ' '));
	return node ? (uint32_t)(node - nodes) : 0;
}

static void show(Dom *dom, uint32_t index)
{
	DomNode *node = &dom->nodes.at[index];
	if (!node->removed && !node->foreign && !element_is(node->element, UNSEEN))
		node->hides = false;
}

static bool is_selected(const Dom *dom, uint32_t tab)
{
	return str_eq(attribute(dom, tab, S("aria-selected")), S("true"));
}

/* Several tabs may share one panel, which then holds what the selected one shows. */
static void pair(Opener *opener, uint32_t tab, uint32_t panel)
{
	Dom *dom = opener->dom;
	if (!opener->partners)
		opener->partners = mem_new(dom->nodes.n * sizeof *opener->partners);
	if (!opener->partners[panel].tab || is_selected(dom, tab))
		opener->partners[panel].tab = tab;
	opener->partners[tab].panel = panel;
	show(dom, panel);
}

/* The element that a tab or a button names as the one that it opens, or 0. */
static uint32_t target_of(Opener *opener, uint32_t control)
{
	uint32_t target = find_id(opener, attribute(opener->dom, control, S("aria-controls")));
	for (Str names = S("href data-bs-target data-target"); !target && names.n;) {
		Str value = attribute(opener->dom, control, str_cut(&names, ' '));
		target = str_starts(value, S("#")) ? find_id(opener, str_from(value, 1)) : 0;
	}
	return target > control ? target : 0;
}

/* Beside the tabs of a tablist may stand buttons that scroll it. */
static bool is_tab(const Dom *dom, uint32_t bar, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Element element = node->element;
	bool plain_item = node->parent == bar && node->end == index + 2 && node[1].is_text &&
			  (element == EL_LI || element == EL_SPAN);
	return plain_item || element == EL_A || element == EL_LABEL ||
	       has_role(dom, index, S("tab")) ||
	       (element == EL_BUTTON && !has_role(dom, bar, S("tablist")));
}

/* Lists the tabs within an element. Fails if it holds any other text, or a link to another page. */
static bool list_tabs(const Dom *dom, uint32_t bar, NodeList *tabs)
{
	const DomNode *nodes = dom->nodes.at;
	for (uint32_t i = bar + 1; i < nodes[bar].end; i++) {
		Element element = nodes[i].element;
		Str href = attribute(dom, i, S("href"));
		if (i - bar > MOST_TABS * LARGEST_TAB || element == EL_P ||
		    (nodes[i].is_text && !nodes[i].blank) ||
		    (element == EL_A && href.n && href.p[0] != '#' && !has_role(dom, i, S("tab"))))
			return false;
		bool tab = !nodes[i].hides && is_tab(dom, bar, i);
		if (tab)
			list_node(tabs, i);
		if (tab || nodes[i].hides || element == EL_BUTTON)
			i = nodes[i].end - 1;
	}
	return tabs->n && tabs->n <= MOST_TABS;
}

/* The elements from `first` on among their siblings, but for inputs, scripts and the like. */
static NodeList list_siblings(const Dom *dom, uint32_t first, uint32_t parent)
{
	NodeList list = {0};
	const DomNode *nodes = dom->nodes.at;
	for (uint32_t i = first, seen = 0; i < nodes[parent].end && seen++ < 4 * MOST_TABS;
	     i = nodes[i].end)
		if (!nodes[i].is_text && !element_is(nodes[i].element, UNSEEN | VOID))
			list_node(&list, i);
	return list;
}

/* How many at the start of the list look like panels of one set. */
static size_t count_alike(const Dom *dom, const NodeList *list)
{
	size_t count = 0, roles = 0;
	while (roles < MIN(list->n, MOST_TABS) && has_role(dom, list->at[roles], S("tabpanel")))
		roles++;
	while (count < MIN(list->n, MOST_TABS) &&
	       dom->nodes.at[list->at[count]].element == dom->nodes.at[list->at[0]].element)
		count++;
	return roles ? roles : dom->nodes.at[list->at[0]].element == EL_P ? 0 : count;
}

/*
 * Tabs that name no panel go in order with as many like elements, after the bar or in what is.
 * A lone panel is the selected tab's.
 */
static void pair_in_order(Opener *opener, uint32_t bar, const NodeList *tabs)
{
	const Dom *dom = opener->dom;
	const DomNode *nodes = dom->nodes.at;
	NodeList after = {0};
	for (int level = 0; level < MOST_WRAPPERS && bar && !after.n;
	     level++, bar = nodes[bar].parent)
		after = list_siblings(dom, nodes[bar].end, nodes[bar].parent);
	for (int level = 0; level < MOST_WRAPPERS && after.n; level++) {
		size_t count = count_alike(dom, &after);
		bool lone = count == 1 && has_role(dom, after.at[0], S("tabpanel"));
		for (size_t i = 0; i < tabs->n; i++)
			if (count == tabs->n || (lone && is_selected(dom, tabs->at[i])))
				pair(opener, tabs->at[i], after.at[lone ? 0 : i]);
		if (count == tabs->n || lone)
			return;
		after = list_siblings(dom, after.at[0] + 1, after.at[0]);
	}
}

/* A bar of tabs is known by its role, or by its class if it has none. */
static bool may_be_bar(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Str classes = class_of(dom, index);
	return has_role(dom, index, S("tablist")) ||
	       (node->end > index + 1 && str_contains(classes, S("ab")) &&
		name_has_word(classes, S("tab tabs tabbed tablist")) &&
		!name_has_word(classes, S("pane panel panels content block body")));
}

static void read_bar(Opener *opener, uint32_t bar)
{
	NodeList tabs = {0};
	if (!list_tabs(opener->dom, bar, &tabs))
		return;
	bool named = false;
	for (size_t i = 0; i < tabs.n; i++) {
		uint32_t panel = target_of(opener, tabs.at[i]);
		named |= panel > 0;
		if (panel && !element_is(opener->dom->nodes.at[panel].element, HEADING))
			pair(opener, tabs.at[i], panel);
	}
	if (!named && (tabs.n > 1 || opener->dom->nodes.at[tabs.at[0]].element == EL_LABEL ||
		       has_role(opener->dom, bar, S("tablist"))))
		pair_in_order(opener, bar, &tabs);
}

/* The sibling after a node and any white space, or 0. */
static uint32_t next_sibling(const Dom *dom, uint32_t index)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t next = nodes[index].end, end = nodes[nodes[index].parent].end;
	next += next < end && nodes[next].blank;
	return next < end ? next : 0;
}

/* Tabs that need no script have no bar. Each is a radio button, its label, and then the panel. */
static void read_radio(Opener *opener, uint32_t radio)
{
	const Dom *dom = opener->dom;
	uint32_t label = next_sibling(dom, radio), panel = next_sibling(dom, label);
	if (dom->nodes.at[label].element == EL_LABEL && dom->nodes.at[panel].element == EL_DIV &&
	    name_has_word(class_of(dom, dom->nodes.at[radio].parent), S("tab tabs tabbed tabset")))
		pair(opener, label, panel);
}

/* An accordion's button names its panel, or stands just before it, perhaps in a heading. */
static void read_toggle(Opener *opener, uint32_t button)
{
	const Dom *dom = opener->dom;
	const DomNode *nodes = dom->nodes.at;
	uint32_t panel = target_of(opener, button);
	for (int level = 0; level < 2 && button && !panel; level++, button = nodes[button].parent)
		panel = next_sibling(dom, button);
	if (panel && nodes[panel].element != EL_NAV &&
	    !is_among(attribute(dom, panel, S("role")), S("menu listbox dialog tooltip")))
		show(opener->dom, panel);
}

static bool is_called_panel(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Str own = class_of(dom, index), outer = class_of(dom, node->parent),
	    sets = S("tab tabs tabbed accordion faq collapse collapsible spoiler");
	return dom->nodes.at[node->parent].element == EL_DETAILS ||
	       name_has_word(own, S("tabpanel tabcontent")) ||
	       (has_role(dom, index, S("region")) &&
		attribute(dom, index, S("aria-labelledby")).n) ||
	       (name_has_word(own, S("pane panel content body answer collapse")) &&
		(name_has_word(own, sets) || name_has_word(outer, sets)));
}

/* Whatever opens a panel comes before it, so one pass in order shows them all. */
static void read_element(Opener *opener, uint32_t index)
{
	Dom *dom = opener->dom;
	const DomNode *node = &dom->nodes.at[index];
	if (has_role(dom, index, S("tabpanel")))
		pair(opener, find_id(opener, attribute(dom, index, S("aria-labelledby"))), index);
	else if (node->hides && is_called_panel(dom, index))
		show(dom, index);
	if (node->hides)
		return;
	if ((!node->element || element_is(node->element, OWN_LINE)) && may_be_bar(dom, index))
		read_bar(opener, index);
	else if (attribute(dom, index, S("aria-expanded")).p &&
		 !attribute(dom, index, S("aria-haspopup")).p)
		read_toggle(opener, index);
	else if (node->element == EL_INPUT && str_eq(attribute(dom, index, S("type")), S("radio")))
		read_radio(opener, index);
}

/* In an accordion, each tab is a heading just before its panel. */
static bool heads_panel(const Dom *dom, uint32_t tab, uint32_t panel)
{
	const DomNode *nodes = dom->nodes.at;
	bool heading = false;
	for (uint32_t i = nodes[tab].parent; i < panel; i = MAX(i + 1, tab)) {
		if (i >= nodes[tab].end &&
		    (i > tab + 2 * LARGEST_TAB ||
		     (nodes[i].is_text && !nodes[i].hidden && !nodes[i].blank)))
			return false;
		heading |= element_is(nodes[i].element, HEADING);
	}
	return heading;
}

static bool is_empty(const Dom *dom, uint32_t panel)
{
	const DomNode *node = &dom->nodes.at[panel];
	return node->end == panel + 1 || (node->end == panel + 2 && node[1].blank);
}

/* Sets `name` to an element's words, or else to the name that it or its icon is given. */
static void read_name(const Dom *dom, uint32_t index, bool is_tab, Buf *name)
{
	name->n = 0;
	if (is_tab)
		plain_write(name, dom, index);
	for (Str names = S("aria-label data-label data-title title"); !name->n && names.n;)
		html_decode(name, attribute(dom, index, str_cut(&names, ' ')), IN_ATTRIBUTE);
	if (is_tab && !name->n)
		icon_add_name(name, dom, index);
}

/* Whether the page lacks what this tab of the bar shows, so that a script must make it. */
static bool lacks_panel(const Opener *opener, uint32_t bar, uint32_t tab)
{
	const Dom *dom = opener->dom;
	Str href = attribute(dom, tab, S("href"));
	if ((!has_role(dom, tab, S("tab")) && dom->nodes.at[tab].element != EL_LABEL) ||
	    (href.n && href.p[0] != '#') || dom->nodes.at[tab].end - tab > LARGEST_TAB)
		return false;
	uint32_t panel = opener->partners[tab].panel, owner = opener->partners[panel].tab;
	return !panel || is_empty(dom, panel) ||
	       (owner != tab && owner > bar && owner < dom->nodes.at[bar].end);
}

/* Left in the bar, such tabs would seem to head another's panel. Its label names them instead. */
static void add_tabs_without_panels(const Opener *opener, uint32_t tab, Buf *label)
{
	Dom *dom = opener->dom;
	uint32_t bar = dom->nodes.at[tab].parent;
	if (dom->nodes.at[bar].element == EL_LI)
		bar = dom->nodes.at[bar].parent;
	/* A panel that no tab names may be the one that seems to be lacking. */
	uint32_t next = next_sibling(dom, opener->partners[tab].panel);
	NodeList tabs = {0};
	if ((has_role(dom, next, S("tabpanel")) && !opener->partners[next].tab &&
	     !is_empty(dom, next)) ||
	    !list_tabs(dom, bar, &tabs))
		return;
	size_t count = 0;
	Buf name = {0};
	for (size_t i = 0; i < tabs.n; i++) {
		if (!lacks_panel(opener, bar, tabs.at[i]))
			continue;
		read_name(dom, tabs.at[i], true, &name);
		if (!name.n || name.n > LONGEST_LABEL)
			continue;
		buf_add(label, count++ ? S(", ") : S(" (tabs with no text in the page: "));
		buf_add(label, buf_str(&name));
		dom_hide(dom, tabs.at[i]);
	}
	buf_add(label, count ? S(")") : S(""));
	buf_free(&name);
}

/* Empty if the panel needs none, or its tab is to stay where it is. */
static Str read_label(const Opener *opener, uint32_t panel, Buf *label)
{
	const Dom *dom = opener->dom;
	const DomNode *nodes = dom->nodes.at;
	uint32_t tab = opener->partners[panel].tab;
	if (nodes[panel].hidden || is_empty(dom, panel) || nodes[tab].removed ||
	    (tab && (nodes[tab].end > panel || nodes[tab].end - tab > LARGEST_TAB ||
		     heads_panel(dom, tab, panel))))
		return S("");
	read_name(dom, tab ? tab : panel, tab, label);
	if (label->n > LONGEST_LABEL)
		return S("");
	if (tab && label->n)
		add_tabs_without_panels(opener, tab, label);
	return str_trim(buf_str(label));
}

Panels panels_open(Dom *dom)
{
	Opener opener = {.dom = dom};
	DomNode *nodes = dom->nodes.at;
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		bool within_hidden = nodes[nodes[i].parent].hidden;
		if (!nodes[i].is_text && !within_hidden && (nodes[i].size || nodes[i].hides))
			read_element(&opener, i);
		nodes[i].hidden = nodes[i].hides || within_hidden;
	}
	Panels panels = {0};
	Buf scratch = {0};
	for (uint32_t i = 1; opener.partners && i < dom->nodes.n; i++) {
		Str label = opener.partners[i].tab || has_role(dom, i, S("tabpanel"))
				    ? read_label(&opener, i, &scratch)
				    : S("");
		if (label.n)
			PUSH(panels, (Panel){i, (uint32_t)dom->text.n, (uint32_t)label.n});
		buf_add(&dom->text, label);
	}
	for (size_t i = 0; i < panels.n; i++)
		if (opener.partners[panels.at[i].node].tab)
			dom_hide(dom, opener.partners[panels.at[i].node].tab);
	buf_free(&scratch);
	free(opener.partners);
	map_free(&opener.by_id, NULL);
	return panels;
}

void panels_label(Dom *dom, Panels panels)
{
	enum { LABEL_NODES = 3 };
	if (!panels.n)
		return;
	/* By node: how many before it show something, and where it or its label will stand. */
	struct {
		uint32_t shown, place;
	} *before = mem_new((dom->nodes.n + 1) * sizeof *before);
	const DomNode *old = dom->nodes.at;
	for (size_t i = 0, next = 0; i < dom->nodes.n; i++) {
		bool is_panel = next < panels.n && panels.at[next].node == i;
		next += is_panel;
		before[i + 1].shown = before[i].shown +
				      (!old[i].hidden &&
				       (old[i].is_text ? !old[i].blank : old[i].element == EL_IMG));
		before[i + 1].place = before[i].place + 1 + (is_panel ? LABEL_NODES : 0);
	}
	Dom labelled = {0};
	const Panel *panel = panels.at;
	for (uint32_t i = 0; i < dom->nodes.n; i++) {
		DomNode node = old[i];
		uint32_t at = before[i].place, end = at + LABEL_NODES;
		node.parent = before[node.parent + 1].place - 1;
		node.end = before[node.end].place;
		if (before[i + 1].place > at + 1) {
			bool empty = before[old[i].end].shown == before[i].shown;
			PUSH(labelled.nodes,
			     (DomNode){S("p"), node.parent, end, .element = EL_P, .hidden = empty});
			PUSH(labelled.nodes,
			     (DomNode){S("b"), at, end, .element = EL_B, .hidden = empty});
			PUSH(labelled.nodes, (DomNode){.parent = at + 1,
						       .end = end,
						       .start = panel->start,
						       .size = panel->size,
						       .is_text = true,
						       .hidden = empty});
			panel++;
		}
		PUSH(labelled.nodes, node);
	}
	free(dom->nodes.at);
	memcpy(&dom->nodes, &labelled.nodes, sizeof dom->nodes);
	free(before);
	free(panels.at);
}
