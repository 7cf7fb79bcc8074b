#include "text/icons.h"

#include "text/names.h"
#include "text/plain.h"

enum { LARGEST_CELL = 32 }; /* nodes */

static const struct {
	const char *mark, *words;
} meanings[] = {{"✓", "check checkmark tick yes"}, {"✗", "cross xmark times close no x"}};

typedef struct {
	uint32_t node;
	Str name;         /* as in the source */
	uint64_t drawing; /* a hash of what decides its look */
	size_t meaning;   /* by the words in that; COUNT(meanings) if they tell nothing */
} Icon;

static void read_drawing(Icon *icon, const Dom *dom, const DomNode *node)
{
	for (Str names = S("class data-icon name href xlink:href src d points"); names.n;) {
		Str name = str_cut(&names, ' '), value = dom_attribute(dom, node, name);
		icon->drawing = value.n ? icon->drawing * 31 + str_hash(value) : icon->drawing;
		for (size_t i = icon->meaning; i-- && value.n <= LONGEST_CLASS &&
					       !str_eq(name, S("d")) &&
					       !str_starts(value, S("data:"));)
			if (name_has_word(value, str_of(meanings[i].words)))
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

/* Its `node` is 0 if the cell has text, a control, or no icon. */
static Icon read_cell(const Dom *dom, uint32_t cell)
{
	const DomNode *nodes = dom->nodes.at;
	Icon icon = {.meaning = COUNT(meanings)};
	for (uint32_t i = cell; i < nodes[cell].end; i++) {
		const DomNode *node = &nodes[i];
		if (node->is_text && node->size && node[-1].foreign &&
		    str_eq(node[-1].name, S("title")) && !icon.name.n)
			icon.name = str_trim(dom_text(dom, node));
		if (node->hidden || node->blank)
			continue;
		if (node->is_text || node->element == EL_A || node->element == EL_BUTTON)
			return (Icon){0};
		for (Str names = S("aria-label alt title"); !icon.name.n && names.n;)
			icon.name = str_trim(dom_attribute(dom, node, str_cut(&names, ' ')));
		if (!icon.node && i > cell && draws(dom, i))
			icon.node = i;
		if (icon.node)
			read_drawing(&icon, dom, node);
	}
	return icon;
}

/* `owners` has the drawing that has taken each meaning's mark. */
static void name_icon(Dom *dom, const Icon *icon, uint64_t owners[])
{
	Buf name = {0};
	html_decode(&name, icon->name, IN_ATTRIBUTE);
	if (!name.n && icon->meaning < COUNT(meanings) &&
	    (!owners[icon->meaning] || owners[icon->meaning] == icon->drawing)) {
		owners[icon->meaning] = icon->drawing;
		buf_add(&name, str_of(meanings[icon->meaning].mark));
	} else if (!name.n) {
		buf_printf(&name, "(icon %04x)", (unsigned)(icon->drawing % 0xFFF1));
	}
	text_replace(dom, icon->node, buf_str(&name));
	buf_free(&name);
}

void icons_name(Dom *dom, uint32_t table)
{
	DomNode *nodes = dom->nodes.at;
	uint64_t owners[COUNT(meanings)] = {0};
	bool has_headers = false;
	for (uint32_t i = table + 1; i < nodes[table].end;
	     i = nodes[i].element == EL_TABLE ? nodes[i].end : i + 1) {
		has_headers |= nodes[i].element == EL_TH || nodes[i].element == EL_THEAD;
		if (nodes[i].element != EL_TD || nodes[i].hidden || nodes[i].end - i > LARGEST_CELL)
			continue;
		Icon icon = read_cell(dom, i);
		/* A table without headers may only lay out pictures. An image with an alt stays
		 * one. */
		bool is_image = nodes[icon.node].element == EL_IMG;
		Str alt = dom_attribute(dom, &nodes[icon.node], S("alt"));
		if (is_image && alt.n)
			nodes[icon.node].is_icon = has_headers || icon.meaning < COUNT(meanings);
		else if (icon.node &&
			 (!is_image || (has_headers && alt.p) || icon.meaning < COUNT(meanings)))
			name_icon(dom, &icon, owners);
	}
}
