#include "text/selected.h"

#include "html/tree.h"

/* Renames an attribute that hides. It is not removed, since it may be a match itself. */
static void reveal(xmlNode *element, const char *name)
{
	xmlAttr *attribute = xmlHasProp(element, BAD_CAST name);
	if (attribute)
		xmlNodeSetName((xmlNode *)attribute, BAD_CAST "ignored");
}

static void write_node(Buf *out, xmlNode *node)
{
	reveal(node, "hidden");
	reveal(node, "style");
	xmlBuffer *markup = xmlBufferCreate();
	xmlNodeDump(markup, node->doc, node, 0, 0);
	buf_printf(out, "<div>%s</div>", (const char *)xmlBufferContent(markup));
	xmlBufferFree(markup);
}

static void write_string(Buf *out, xmlChar *text)
{
	xmlChar *escaped = xmlEncodeSpecialChars(NULL, text);
	buf_printf(out, "<div>%s</div>", escaped ? (const char *)escaped : "");
	xmlFree(escaped);
	xmlFree(text);
}

static bool is_within(const xmlNode *node, const xmlNode *outer)
{
	while (node && node != outer)
		node = node->parent;
	return node;
}

static void write_matches(Buf *out, xmlNodeSet *matches)
{
	const xmlNode *last = NULL;
	for (int i = 0; matches && i < matches->nodeNr; i++) {
		xmlNode *node = matches->nodeTab[i];
		if (node->type == XML_DOCUMENT_NODE)
			node = xmlDocGetRootElement((xmlDoc *)node);
		if (!node || node->type == XML_NAMESPACE_DECL || is_within(node, last))
			continue;
		last = node;
		if (node->type == XML_ATTRIBUTE_NODE)
			write_string(out, xmlNodeGetContent(node));
		else
			write_node(out, node);
	}
}

bool selected_write(Buf *out, const Query *query, const Document *document, Str url)
{
	xmlDoc *tree = tree_build(document);
	if (!tree)
		return false;
	xmlXPathContext *context = query_context(tree, url, S(""));
	xmlXPathObject *result = query_run(query, context, (xmlNode *)tree);
	bool ok = result;
	if (ok && result->type == XPATH_NODESET)
		write_matches(out, result->nodesetval);
	else if (ok)
		write_string(out, xmlXPathCastToString(result));
	xmlXPathFreeObject(result);
	xmlXPathFreeContext(context);
	xmlFreeDoc(tree);
	return ok;
}
