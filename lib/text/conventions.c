#include "text/conventions.h"

#include "text/code_diff.h"
#include "text/formula.h"
#include "text/icons.h"
#include "text/names.h"
#include "text/source_code.h"

/* In nodes. */
enum { LARGEST_CONTROL = 16, LARGEST_NOTE = 1000 };

/* The text of a small element, if it is all in one node. */
static Str label_of(const Dom *dom, uint32_t index)
{
	Str label = S("");
	for (uint32_t i = index + 1; i < dom->nodes.at[index].end; i++) {
		const DomNode *node = &dom->nodes.at[i];
		Str text = node->is_text && !node->hidden && !node->blank
				   ? str_trim(dom_text(dom, node))
				   : S("");
		if (text.n && label.n)
			return S("");
		label = text.n ? text : label;
	}
	return label;
}

static bool is_within_title(const Dom *dom, uint32_t index)
{
	for (int level = 0; level < 3; level++) {
		index = dom->nodes.at[index].parent;
		Element element = dom->nodes.at[index].element;
		if (element_is(element, HEADING) || element == EL_DT || element == EL_SUMMARY ||
		    element == EL_CAPTION)
			return true;
	}
	return false;
}

/* Icon fonts draw the characters from U+E000 to U+F8FF, which mean nothing without them. */
static bool is_icon(Str text)
{
	while (text.n >= 3 &&
	       (text.p[0] == '\xEE' || (text.p[0] == '\xEF' && (unsigned char)text.p[1] < 0xA4))) {
		if (text.n == 3)
			return true;
		text = str_from(text, 3 + (text.p[3] == '/' || text.p[3] == ' '));
	}
	return false;
}

/* Its label is only for screen readers, as beside a picture of a chain. */
static bool has_unseen_label(const Dom *dom, uint32_t link)
{
	for (uint32_t i = link + 1; i < dom->nodes.at[link].end; i++)
		if (dom->nodes.at[i].is_text && !dom->nodes.at[i].blank && !dom->nodes.at[i].hidden)
			return is_among(class_of(dom, dom->nodes.at[i].parent),
					S("sr-only visually-hidden"));
	return false;
}

/* Generators give a frame of code, and a list of footnotes, a title for screen readers. */
static bool is_unseen_title(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	return (dom->nodes.at[node->parent].element == EL_FIGCAPTION ||
		(node->element == EL_H2 &&
		 str_ends(dom_attribute(dom, node, S("id")), S("footnote-label")))) &&
	       is_among(S("sr-only"), class_of(dom, index));
}

static bool is_permalink(const Dom *dom, uint32_t link)
{
	Str label = label_of(dom, link);
	if (!label.n)
		return false;
	if (str_eq(label, S("¶")))
		return true;
	if (!is_icon(label) && !has_unseen_label(dom, link) &&
	    (label.n > 9 ||
	     !is_among(label, S("# § ◆ ◆\u00A0 🔗 ⚓ ⚓︎ \u200B Permalink permalink"))))
		return false;
	return str_contains(dom_attribute(dom, &dom->nodes.at[link], S("href")), S("#")) &&
	       (is_within_title(dom, link) ||
		name_has_word(class_of(dom, link), S("headerlink anchor permalink hash")));
}

static bool is_beside_code(const Dom *dom, uint32_t index)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t end = MIN(nodes[index].end + LARGEST_CONTROL, (uint32_t)dom->nodes.n);
	for (uint32_t i = index - MIN(index, 4); i < end; i++)
		for (uint32_t outer = i, level = 0; level < 5; outer = nodes[outer].parent, level++)
			if (nodes[outer].element == EL_PRE)
				return true;
	return false;
}

static bool is_copy_button(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Str classes = class_of(dom, index), copy = S("copy copybtn copybutton clipboard");
	bool button = node->element == EL_BUTTON, says_copy = false;
	if (!button && !str_contains(classes, S("opy")) && !str_contains(classes, S("clipboard")))
		return false;
	Str label = label_of(dom, index);
	for (Str rest = S("copy,copy code,copied,copied!,copy to clipboard"); rest.n;)
		says_copy |= str_case_eq(label, str_cut(&rest, ','));
	if (!button) /* to an editor, "copy" is any text */
		return name_has_word(classes, S("copybtn copybutton")) ||
		       (says_copy && name_has_word(classes, copy));
	/* In any language it is near its code. Elsewhere its label may be what it copies. */
	return says_copy || (is_beside_code(dom, index) &&
			     (name_has_word(classes, copy) ||
			      name_has_word(dom_attribute(dom, node, S("aria-label")), copy) ||
			      name_has_word(dom_attribute(dom, node, S("title")), copy)));
}

static bool is_control_element(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Element element = node->element;
	if (element == EL_BUTTON || element == EL_LABEL || element == EL_INPUT ||
	    element == EL_SELECT || element == EL_TIME)
		return true;
	return is_among(S("tabs"), class_of(dom, node->parent)) ||
	       is_among(S("sr-only"), class_of(dom, index)) ||
	       is_among(dom_attribute(dom, node, S("role")),
			S("tab button menuitem option radio checkbox switch")) ||
	       name_has_word(class_of(dom, index),
			     S("tab tabs tablink btn button label badge tag chip pill")) ||
	       (!element && name_has_word(node->name, S("tab button label badge chip")));
}

/* A headline may have a span for each line. The halves of a name such as GitHub are one word each.
 */
static bool starts_headline_line(const Dom *dom, uint32_t left, uint32_t right)
{
	const DomNode *nodes = dom->nodes.at, *first = &nodes[nodes[left].parent],
		      *second = &nodes[nodes[right].parent];
	Str before = dom_text(dom, &nodes[left]), after = str_trim(dom_text(dom, &nodes[right]));
	return first != second && first->element == EL_SPAN && second->element == EL_SPAN &&
	       first->parent == second->parent &&
	       element_is(nodes[first->parent].element, HEADING) && before.n > 1 &&
	       ascii_lower(after.p[0]) != after.p[0] && str_contains(after, S(" "));
}

/* Whether a style sheet is likely to set two texts apart, by the elements that end or start
 * between. */
static bool stand_apart(const Dom *dom, uint32_t left, uint32_t right)
{
	enum { MOST_LEVELS = 8 };
	const DomNode *nodes = dom->nodes.at;
	uint32_t ended_link = 0;
	bool struck = false;
	uint32_t i = nodes[left].parent;
	for (int level = 0; level < MOST_LEVELS && nodes[i].end <= right; level++) {
		if (element_is(nodes[i].element, OWN_LINE | TABLE_PART))
			return false;
		if (is_control_element(dom, i))
			return true;
		ended_link = nodes[i].element == EL_A ? i : ended_link;
		struck |= element_is_struck(nodes[i].element);
		i = nodes[i].parent;
	}
	for (i = MAX(left + 1, right - MIN(right, LARGEST_CONTROL)); i < right; i++) {
		if (nodes[i].hidden || nodes[i].is_text)
			continue;
		if (is_control_element(dom, i) ||
		    (ended_link && nodes[i].element == EL_A &&
		     !str_eq(dom_attribute(dom, &nodes[i], S("href")),
			     dom_attribute(dom, &nodes[ended_link], S("href")))))
			return true;
		struck |= element_is_struck(nodes[i].element);
	}
	/* An old price and a new one would become one number. */
	Str before = dom_text(dom, &nodes[left]), after = dom_text(dom, &nodes[right]);
	return struck && !ascii_letter(before.p[before.n - 1]) && !ascii_letter(after.p[0]);
}

static void separate_texts(Dom *dom, uint32_t left, uint32_t right)
{
	DomNode *node = &dom->nodes.at[right];
	Str before = dom_text(dom, &dom->nodes.at[left]), after = dom_text(dom, node);
	if (ascii_space(before.p[before.n - 1]) || strchr("([{\"'/-", before.p[before.n - 1]) ||
	    !(ascii_letter(after.p[0]) || ascii_digit(after.p[0]) || after.p[0] == '$' ||
	      (after.p[0] & 0x80)) ||
	    str_starts(after, S("\u00A0")) || str_starts(after, S("\xE2\x80")) || node->formula ||
	    !(stand_apart(dom, left, right) || starts_headline_line(dom, left, right)))
		return;
	Buf spaced = {0};
	buf_addc(&spaced, ' ');
	buf_add(&spaced, after);
	dom_set_text(dom, node, buf_str(&spaced));
	buf_free(&spaced);
}

static void apply_to_element(Dom *dom, uint32_t index, bool has_code)
{
	const DomNode *node = &dom->nodes.at[index];
	Element element = node->element;
	bool small = node->end - index <= LARGEST_CONTROL && node->end > index + 1;
	if (small &&
	    (is_unseen_title(dom, index) || (element == EL_A && is_permalink(dom, index)) ||
	     ((element == EL_LABEL || element == EL_BUTTON) && is_icon(label_of(dom, index))) ||
	     ((element == EL_BUTTON ||
	       (has_code && (element == EL_A || element == EL_SPAN || element == EL_DIV))) &&
	      is_copy_button(dom, index))))
		dom_hide(dom, index);
	else if (element == EL_DIV || element == EL_CODE)
		code_recognise(dom, index);
	else if (element == EL_TABLE)
		icons_name_cells(dom, index);
	else if (element == EL_UL)
		icons_name_items(dom, index);
	else if (element == EL_IMG)
		icon_recognise_emoji(dom, index);
}

void conventions_apply(Dom *dom)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t last_text = 0, code_end = 0;
	bool has_code = false;
	for (uint32_t i = 1; i < dom->nodes.n && !has_code; i++)
		has_code = nodes[i].element == EL_PRE;
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		if (nodes[i].blank) {
			last_text = nodes[i].hidden ? last_text : 0;
			continue;
		}
		if (i >= code_end)
			formula_recognise(dom, i);
		if (!nodes[i].hidden && !nodes[i].is_text)
			apply_to_element(dom, i, has_code);
		if (nodes[i].hidden)
			continue;
		Element element = nodes[i].element;
		if (nodes[i].is_text && nodes[i].size) {
			if (last_text && i >= code_end)
				separate_texts(dom, last_text, i);
			last_text = i;
		} else if (element_is(element, PRESERVES)) {
			code_hide_decoration(dom, i);
			code_diff_recognise(dom, i);
			i = nodes[i].end - 1;
			last_text = 0;
		} else if (element_is(element, OWN_LINE | TABLE_PART)) {
			last_text = 0;
		} else if (element_is_code(element)) {
			code_end = MAX(code_end, nodes[i].end);
		}
	}
}

static bool names_a_note(Str classes)
{
	while (classes.n) {
		Str name = str_cut(&classes, ' ');
		if (is_among(name,
			     S("note warning tip caution important danger hint attention notice "
			       "alert admonitionblock notecard notebox custom-block")) ||
		    str_ends(name, S("admonition")) || str_ends(name, S("callout")) ||
		    str_ends(name, S("-alert")) || str_starts(name, S("admonition-")) ||
		    str_starts(name, S("callout-")) || str_contains(name, S("aside--")))
			return true;
	}
	return false;
}

bool is_note(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Element element = node->element;
	if ((element != EL_DIV && element != EL_ASIDE && element != EL_P && element != EL_SECTION &&
	     element != EL_DETAILS && element != EL_DL && element != EL_TABLE) ||
	    node->end - index > LARGEST_NOTE)
		return false;
	Str classes = class_of(dom, index);
	return names_a_note(classes) ||
	       (str_eq(dom_attribute(dom, node, S("role")), S("note")) &&
		!str_contains(classes, S("footnote")) && !str_contains(classes, S("citation")));
}
