#include "extract/rules/node_text.h"

#include "base/utf8.h"
#include "extract/rules/number.h"
#include "html/markup.h"
#include "html/tree.h"
#include "text/text.h"

static void add_text(NodeReader *reader, const xmlNode *node, bool verbatim)
{
	Str text = str_of((const char *)node->content);
	reader->work += text.n;
	if (reader->marks_digits && reader->parting && text.n && ascii_digit(text.p[0]) &&
	    reader->text.n && ascii_digit(reader->text.p[reader->text.n - 1]))
		buf_addc(&reader->text, reader->parting);
	reader->parting = 0;
	(verbatim ? buf_add : text_collapse)(&reader->text, text);
}

static void add_children(NodeReader *reader, const xmlNode *parent, bool verbatim)
{
	Buf *out = &reader->text;
	for (const xmlNode *node = parent->children; node; node = node->next) {
		Element element = node_element(node);
		bool apart = element_is(element, OWN_LINE | TABLE_PART);
		reader->work += NODE_COST;
		if (node->type == XML_TEXT_NODE) {
			add_text(reader, node, verbatim);
		} else if (verbatim && element == EL_BR) {
			buf_addc(out, '\n');
		} else if (element != EL_SCRIPT && element != EL_STYLE && element != EL_TEMPLATE) {
			text_collapse(out, apart ? S(" ") : S(""));
			reader->parting = element == EL_SUP || reader->parting == RAISED_DIGITS
						  ? RAISED_DIGITS
						  : PARTED_DIGITS;
			add_children(reader, node, verbatim || element_is(element, PRESERVES));
			reader->parting = PARTED_DIGITS;
			text_collapse(out, apart ? S(" ") : S(""));
		}
	}
}

/* Unicode's White_Space, and the two spaces of no width. */
static bool is_space(uint32_t c)
{
	return (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
	       (c >= 0x2000 && c <= 0x200B) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
	       c == 0x205F || c == 0x3000 || c == 0xFEFF;
}

static Str trim(Str text)
{
	uint32_t c;
	for (size_t length; (length = utf8_decode(text, &c)) && is_space(c);)
		text = str_from(text, length);
	while (text.n) {
		size_t last = text.n - 1;
		while (last && (text.p[last] & 0xC0) == 0x80)
			last--;
		if (!utf8_decode(str_from(text, last), &c) || !is_space(c))
			break;
		text.n = last;
	}
	return text;
}

static Str read_text(NodeReader *reader, const xmlNode *node, bool verbatim)
{
	reader->text.n = 0;
	if (node->type == XML_TEXT_NODE)
		add_text(reader, node, verbatim);
	else if (node->type != XML_NAMESPACE_DECL)
		add_children(reader, node, verbatim);
	return trim(buf_str(&reader->text));
}

Str node_text(NodeReader *reader, const xmlNode *node)
{
	Element element = node_element(node);
	return read_text(reader, node,
			 node->type == XML_ATTRIBUTE_NODE || element_is(element, PRESERVES) ||
				 element == EL_SCRIPT || element == EL_STYLE);
}

Str node_source_text(NodeReader *reader, const xmlNode *node)
{
	return read_text(reader, node, true);
}

Str node_number_text(NodeReader *reader, const xmlNode *node)
{
	reader->marks_digits = true;
	Str text = node_text(reader, node);
	reader->marks_digits = false;
	return text;
}

/* A browser trims only ASCII from a URL, so the link is the one that the scanner would find. */
Str node_link(NodeReader *reader, const xmlNode *node, bool html)
{
	if (node->type == XML_ELEMENT_NODE) {
		xmlAttr *link = xmlHasProp(node, BAD_CAST "href");
		link = link ? link : xmlHasProp(node, BAD_CAST "src");
		if (!link && html)
			return S("");
		node = link ? (const xmlNode *)link : node;
	}
	Str text = node_text(reader, node);
	return node->type == XML_ATTRIBUTE_NODE ? str_trim(buf_str(&reader->text)) : text;
}

Str node_markup(NodeReader *reader, const xmlNode *node)
{
	reader->text.n = 0;
	markup_add(&reader->text, node);
	reader->work += reader->text.n;
	return buf_str(&reader->text);
}
