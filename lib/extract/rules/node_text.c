#include "extract/rules/node_text.h"

#include "base/utf8.h"
#include "extract/rules/number.h"
#include "html/looks.h"
#include "html/markup.h"
#include "text/plain.h"

static void add_text(NodeReader *reader, Str text, bool verbatim)
{
	reader->work += text.n;
	if (reader->marks_digits && reader->parting && text.n && ascii_digit(text.p[0]) &&
	    reader->text.n && ascii_digit(reader->text.p[reader->text.n - 1]))
		buf_addc(&reader->text, reader->parting);
	reader->parting = 0;
	(verbatim ? buf_add : text_collapse)(&reader->text, text);
}

static Str text_of(NodeReader *reader, const DomNode *node)
{
	if (node->size)
		return dom_text(reader->dom, node);
	reader->decoded.n = 0;
	dom_add_text(&reader->decoded, reader->dom, node);
	return buf_str(&reader->decoded);
}

/* Whether all of the element is a badge such as "-25%". */
static bool is_percentage(NodeReader *reader, const DomNode *node)
{
	return node + 2 == reader->dom->nodes.at + node->end && node[1].is_text &&
	       str_ends(str_trim(text_of(reader, node + 1)), S("%"));
}

static bool is_read(NodeReader *reader, const DomNode *node)
{
	const Dom *dom = reader->dom;
	if (node->element == EL_SCRIPT || node->element == EL_STYLE ||
	    node->element == EL_TEMPLATE || node->element == EL_RT || node->element == EL_RP ||
	    looks_hidden(dom, node))
		return false;
	bool struck = reader->marks_digits && looks_former(dom, node);
	reader->met_struck |= struck;
	/* Beside an old price, a text for screen readers repeats it: "Original price was: $20". */
	if (!reader->skips_struck ||
	    !(struck || is_percentage(reader, node) ||
	      has_class_among(dom, node, S("screen-reader-text sr-only visually-hidden"))))
		return true;
	text_collapse(&reader->text, S(" "));
	return false;
}

static void add_children(NodeReader *reader, uint32_t parent, bool verbatim)
{
	Buf *out = &reader->text;
	EACH_CHILD (child, reader->dom, parent) {
		const DomNode *node = &reader->dom->nodes.at[child];
		Element element = node->element;
		bool apart = element_is(element, OWN_LINE | TABLE_PART);
		reader->work += NODE_COST;
		if (node->is_text) {
			add_text(reader, text_of(reader, node), verbatim);
		} else if (verbatim && element == EL_BR) {
			buf_addc(out, '\n');
		} else if (is_read(reader, node)) {
			text_collapse(out, apart ? S(" ") : S(""));
			reader->parting = element == EL_SUP || reader->parting == RAISED_DIGITS
						  ? RAISED_DIGITS
						  : PARTED_DIGITS;
			add_children(reader, child, verbatim || element_is(element, PRESERVES));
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

static Str read_text(NodeReader *reader, Hit hit, bool verbatim)
{
	const DomNode *node = &reader->dom->nodes.at[hit.node];
	reader->text.n = 0;
	if (hit.attribute)
		add_text(reader, html_value(hit.attribute->value, &reader->decoded), true);
	else if (node->is_text)
		add_text(reader, text_of(reader, node), verbatim);
	else
		add_children(reader, hit.node, verbatim);
	return trim(buf_str(&reader->text));
}

Str node_text(NodeReader *reader, Hit hit)
{
	Element element = reader->dom->nodes.at[hit.node].element;
	return read_text(reader, hit,
			 element_is(element, PRESERVES) || element == EL_SCRIPT ||
				 element == EL_STYLE);
}

Str node_source_text(NodeReader *reader, Hit hit)
{
	return read_text(reader, hit, true);
}

Str node_number_text(NodeReader *reader, Hit hit)
{
	reader->marks_digits = true;
	reader->met_struck = false;
	Str text = node_text(reader, hit);
	if (reader->met_struck) {
		reader->skips_struck = true;
		text = node_text(reader, hit);
		reader->skips_struck = false;
		text = number_is_in(text) ? text : node_text(reader, hit);
	}
	reader->marks_digits = false;
	return text;
}

/* A browser trims only ASCII from a URL, so the link is the one that the scanner would find. */
Str node_link(NodeReader *reader, Hit hit, bool html)
{
	const DomNode *node = &reader->dom->nodes.at[hit.node];
	Str link =
		hit.attribute ? hit.attribute->value : dom_attribute(reader->dom, node, S("href"));
	if (!link.p && !(link = dom_attribute(reader->dom, node, S("src"))).p)
		return html && hit.node && !node->is_text ? S("") : node_text(reader, hit);
	reader->work += link.n;
	return str_trim(html_value(link, &reader->text));
}

Str node_markup(NodeReader *reader, Hit hit)
{
	reader->text.n = 0;
	if (hit.attribute)
		html_escape(&reader->text, html_value(hit.attribute->value, &reader->decoded), "");
	else
		markup_add(&reader->text, reader->dom, hit.node);
	reader->work += reader->text.n;
	return buf_str(&reader->text);
}

void node_reader_free(NodeReader *reader)
{
	buf_free(&reader->text);
	buf_free(&reader->decoded);
}
