#include "text/icons.h"

#include "base/utf8.h"
#include "text/names.h"
#include "text/plain.h"

#include <unictype.h>

enum { LARGEST_CELL = 32 /* nodes */, MOST_DRAWINGS = 16 };
enum { TICK, CROSS, NO_MEANING };

static const struct {
	const char *mark, *words;
} meanings[] = {[TICK] = {"✓", "check checkmark tick yes"},
		[CROSS] = {"✗", "cross xmark times close no x"}};

typedef struct {
	uint32_t node;
	Str name;         /* as in the source */
	uint64_t drawing; /* a hash of what decides its look */
	size_t meaning;   /* by the words in that */
	bool has_text;    /* some follows it, other than the mark of a footnote */
} Icon;

/* The x of a size, as in fa-2x, is no cross. */
static bool has_own_word(Str name, Str list)
{
	char letters[LONGEST_WORD];
	for (Str rest = name, word; (word = name_next_word(&rest, letters)).n;)
		if (is_among(word, list) && !(rest.p - name.p > 1 && ascii_digit(rest.p[-2])))
			return true;
	return false;
}

static void read_drawing(Icon *icon, const Dom *dom, const DomNode *node)
{
	for (Str names = S("class data-icon name href xlink:href src d points"); names.n;) {
		Str name = str_cut(&names, ' '), value = dom_attribute(dom, node, name);
		icon->drawing = value.n ? icon->drawing * 31 + str_hash(value) : icon->drawing;
		for (size_t i = icon->meaning; i-- && value.n <= LONGEST_CLASS &&
					       !str_eq(name, S("d")) &&
					       !str_starts(value, S("data:"));)
			if (has_own_word(value, str_of(meanings[i].words)))
				icon->meaning = i;
	}
}

static bool draws(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Str classes = class_of(dom, index);
	return node->element == EL_IMG || node->foreign || (node->element == EL_I && classes.n) ||
	       (!node->element && str_contains(node->name, S("icon"))) ||
	       str_eq(dom_attribute(dom, node, S("role")), S("img")) ||
	       name_has_word(classes,
			     S("icon icons glyphicon fa check checkmark tick cross yes")) ||
	       str_eq(classes, S("no"));
}

/* The icon that an element starts with. Its `node` is 0 if text or a control comes first. */
static Icon read_icon(const Dom *dom, uint32_t holder)
{
	const DomNode *nodes = dom->nodes.at;
	Icon icon = {.meaning = NO_MEANING};
	uint32_t named = 0;
	for (uint32_t i = holder; i < nodes[holder].end; i++) {
		const DomNode *node = &nodes[i];
		named = icon.name.n ? named : i;
		if (node->is_text && node->size && node[-1].foreign &&
		    str_eq(node[-1].name, S("title")) && !icon.name.n)
			icon.name = str_trim(dom_text(dom, node));
		icon.has_text =
			i > holder + LARGEST_CELL ||
			(i > holder && !node->hidden && !node->blank &&
			 (node->is_text || node->element == EL_A || node->element == EL_BUTTON));
		if (icon.has_text)
			break;
		if (icon.node && node->element == EL_SUP)
			i = node->end - 1;
		if (node->hidden || node->blank || node->element == EL_SUP)
			continue;
		for (Str names = S("aria-label alt title"); !icon.name.n && names.n;)
			icon.name = str_trim(dom_attribute(dom, node, str_cut(&names, ' ')));
		if (!icon.node && i > holder && draws(dom, i))
			icon.node = i;
		if (icon.node && (i < nodes[icon.node].end || draws(dom, i)))
			read_drawing(&icon, dom, node);
	}
	if (icon.has_text && (named < icon.node || named >= nodes[icon.node].end))
		icon.name = S(""); /* it is that of the text */
	return icon;
}

/* `owners` has the drawing that has taken each meaning's mark. */
static void add_name(Buf *out, const Icon *icon, uint64_t owners[])
{
	if (icon->name.n) {
		html_decode(out, icon->name, IN_ATTRIBUTE);
	} else if (icon->meaning != NO_MEANING &&
		   (!owners[icon->meaning] || owners[icon->meaning] == icon->drawing)) {
		owners[icon->meaning] = icon->drawing;
		buf_add(out, str_of(meanings[icon->meaning].mark));
	} else {
		buf_printf(out, "(icon %04x)", (unsigned)(icon->drawing % 0xFFF1));
	}
}

void icon_add_name(Buf *out, const Dom *dom, uint32_t holder)
{
	Icon icon = read_icon(dom, holder);
	if (icon.node && dom->nodes.at[icon.node].element != EL_IMG)
		add_name(out, &icon, (uint64_t[NO_MEANING]){0});
}

static void name_icon(Dom *dom, const Icon *icon, uint64_t owners[])
{
	DomNode *node = &dom->nodes.at[icon->node];
	/* An image with an alt stays one. */
	node->is_icon = node->element == EL_IMG && dom_attribute(dom, node, S("alt")).n;
	if (node->is_icon || node->end - icon->node > LARGEST_CELL)
		return;
	Buf name = {0};
	plain_write(&name, dom, icon->node);
	if (!name.n) { /* what wraps some text is no icon */
		add_name(&name, icon, owners);
		buf_add(&name, icon->has_text ? S(" ") : S(""));
		text_replace(dom, icon->node, buf_str(&name));
	}
	buf_free(&name);
}

/* The next cell of a table from `index` on, but none of a table within it; or 0. */
static uint32_t next_cell(const Dom *dom, uint32_t table, uint32_t index)
{
	const DomNode *nodes = dom->nodes.at;
	for (; index < nodes[table].end;
	     index = nodes[index].element == EL_TABLE ? nodes[index].end : index + 1)
		if ((nodes[index].element == EL_TD || nodes[index].element == EL_TH) &&
		    !nodes[index].hidden)
			return index;
	return 0;
}

static bool is_known(const uint64_t drawings[], size_t count, uint64_t drawing)
{
	while (count && drawings[count - 1] != drawing)
		count--;
	return count;
}

/* A box that a visitor cannot change shows a value. */
static void name_checkbox(Dom *dom, uint32_t cell)
{
	EACH_CHILD (child, dom, cell) {
		const DomNode *box = &dom->nodes.at[child];
		if (box->element == EL_INPUT && !box->hidden &&
		    dom_attribute(dom, box, S("disabled")).p &&
		    str_case_eq(dom_attribute(dom, box, S("type")), S("checkbox")))
			text_replace(dom, child,
				     dom_attribute(dom, box, S("checked")).p ? S("☑") : S("☐"));
	}
}

void icons_name_cells(Dom *dom, uint32_t table)
{
	const DomNode *nodes = dom->nodes.at;
	uint64_t owners[NO_MEANING] = {0}, values[MOST_DRAWINGS];
	size_t count = 0; /* of the drawings that fill a cell alone, and so are values */
	bool has_headers = false;
	for (uint32_t cell = table; (cell = next_cell(dom, table, cell + 1));) {
		has_headers |= nodes[cell].element == EL_TH ||
			       nodes[nodes[nodes[cell].parent].parent].element == EL_THEAD;
		name_checkbox(dom, cell);
		Icon icon = read_icon(dom, cell);
		/* A table without headers may only lay out pictures, and a logo is no value. */
		Str alt = dom_attribute(dom, &nodes[icon.node], S("alt"));
		bool is_picture = nodes[icon.node].element == EL_IMG &&
				  icon.meaning == NO_MEANING &&
				  (!has_headers || !alt.p || str_case_eq(alt, S("logo")));
		if (!icon.node || icon.has_text || is_picture || nodes[cell].element == EL_TH)
			continue;
		name_icon(dom, &icon, owners);
		if (count < MOST_DRAWINGS && !is_known(values, count, icon.drawing))
			values[count++] = icon.drawing;
	}
	/* Before some text, most icons only adorn it. */
	for (uint32_t cell = table; (cell = next_cell(dom, table, cell + 1));) {
		Icon icon = read_icon(dom, cell);
		if (icon.node && icon.has_text && nodes[icon.node].element != EL_IMG &&
		    (icon.meaning != NO_MEANING || is_known(values, count, icon.drawing)))
			name_icon(dom, &icon, owners);
	}
}

/* The icon of a list's item, if it is a tick, a cross, or has a name for those who cannot see it.
 */
static Icon read_item(const Dom *dom, uint32_t item)
{
	if (dom->nodes.at[item].element != EL_LI)
		return (Icon){0};
	Icon icon = read_icon(dom, item);
	const DomNode *node = &dom->nodes.at[icon.node];
	bool named = icon.name.n && !name_has_word(icon.name, S("logo icon")) &&
		     str_eq(dom_attribute(dom, node, S("role")), S("img"));
	return icon.has_text && node->element != EL_IMG && (named || icon.meaning != NO_MEANING)
		       ? icon
		       : (Icon){0};
}

void icons_name_items(Dom *dom, uint32_t list)
{
	Icon first = {0};
	bool differ = false;
	EACH_CHILD (item, dom, list) {
		Icon icon = read_item(dom, item);
		first = first.node ? first : icon;
		differ |= icon.node && (icon.meaning == CROSS || icon.meaning != first.meaning ||
					!str_eq(icon.name, first.name));
	}
	if (!differ) /* they are only bullets */
		return;
	EACH_CHILD (item, dom, list) {
		Icon icon = read_item(dom, item);
		if (icon.node)
			name_icon(dom, &icon, (uint64_t[NO_MEANING]){0});
	}
}

void icon_recognise_emoji(Dom *dom, uint32_t image)
{
	enum { FIRST_EMOJI = 0x2190 };
	Str alt = dom_attribute(dom, &dom->nodes.at[image], S("alt"));
	uint32_t first = 0;
	if (!alt.n || !utf8_decode(alt, &first) || first < FIRST_EMOJI ||
	    !uc_is_general_category_withtable(first, UC_CATEGORY_MASK_S) ||
	    !name_has_word(class_of(dom, image), S("emoji twemoji gemoji emojione smiley smilie")))
		return;
	Buf text = {0};
	html_decode(&text, alt, IN_ATTRIBUTE);
	text_replace(dom, image, buf_str(&text));
	buf_free(&text);
}
