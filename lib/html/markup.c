/* HTML Standard, 13.3. */
#include "html/markup.h"

static void add_text(Buf *out, const Dom *dom, const DomNode *text)
{
	Element parent = dom->nodes.at[text->parent].element;
	if (!dom->xml && element_is(parent, RAW_TEXT) && parent != EL_TITLE &&
	    parent != EL_TEXTAREA)
		dom_add_text(out, dom, text);
	else
		html_escape(out, dom_text(dom, text), "");
}

static bool is_repeated(const Dom *dom, const Attribute *first, const Attribute *attribute)
{
	while (!(dom->xml ? str_eq : str_case_eq)(first->name, attribute->name))
		first++;
	return first != attribute;
}

static void add_start_tag(Buf *out, const Dom *dom, const DomNode *element)
{
	Buf value = {0};
	buf_addc(out, '<');
	dom_add_name(out, dom, element->name);
	for (uint32_t i = 0; i < element->size; i++) {
		const Attribute *attribute = &dom->attributes.at[element->start + i];
		if (is_repeated(dom, attribute - i, attribute))
			continue;
		buf_addc(out, ' ');
		dom_add_name(out, dom, attribute->name);
		buf_add(out, S("=\""));
		html_escape(out, html_value(attribute->value, &value), "\"");
		buf_addc(out, '"');
	}
	buf_addc(out, '>');
	buf_free(&value);
}

void markup_add(Buf *out, const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	if (node->is_text) {
		add_text(out, dom, node);
		return;
	}
	if (index)
		add_start_tag(out, dom, node);
	EACH_CHILD (child, dom, index)
		markup_add(out, dom, child);
	if (index && (dom->xml || !element_is(node->element, VOID))) {
		buf_add(out, S("</"));
		dom_add_name(out, dom, node->name);
		buf_addc(out, '>');
	}
}
