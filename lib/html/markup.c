/* HTML Standard, 13.3. */
#include "html/markup.h"

#include "html/reference.h"
#include "html/tree.h"

static void add_text(Buf *out, const xmlNode *text)
{
	Element parent = node_element(text->parent);
	if (tree_is_html(text->doc) && element_is(parent, RAW_TEXT) && parent != EL_TITLE &&
	    parent != EL_TEXTAREA)
		buf_add(out, str_of((const char *)text->content));
	else
		html_escape(out, str_of((const char *)text->content), "");
}

static void add_children(Buf *out, const xmlNode *parent)
{
	for (const xmlNode *child = parent->children; child; child = child->next)
		markup_add(out, child);
}

static void add_element(Buf *out, const xmlNode *node)
{
	buf_printf(out, "<%s", node->name);
	for (const xmlAttr *each = node->properties; each; each = each->next) {
		buf_printf(out, " %s=\"", each->name);
		html_escape(out, str_of((const char *)each->children->content), "\"");
		buf_addc(out, '"');
	}
	buf_addc(out, '>');
	if (tree_is_html(node->doc) && element_is(node_element(node), VOID))
		return;
	add_children(out, node);
	buf_printf(out, "</%s>", node->name);
}

void markup_add(Buf *out, const xmlNode *node)
{
	if (node->type == XML_TEXT_NODE)
		add_text(out, node);
	else if (node->type == XML_ELEMENT_NODE)
		add_element(out, node);
	else if (node->type != XML_NAMESPACE_DECL)
		add_children(out, node);
}
