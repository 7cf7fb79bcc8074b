#include "text/plain.h"

#include "base/utf8.h"

/* Whether eight bytes have nothing below a space, and no two spaces together. */
static bool is_collapsed(const char *bytes)
{
	const uint64_t each = 0x0101010101010101U;
	uint64_t word;
	memcpy(&word, bytes, sizeof word);
	uint64_t low = word & 0x7F * each;
	uint64_t controls = ~((low + 0x60 * each) | word), blanks = ~((low + 0x5F * each) | word);
	return !((controls | (blanks & blanks << 8)) & 0x80 * each);
}

void text_collapse(Buf *out, Str text)
{
	static const bool is_space[256] = {
		[' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, ['\f'] = 1};
	char *to = buf_room(out, text.n);
	bool spaced = !out->n || ascii_space(to[-1]);
	size_t i = 0;
	for (; i + 8 <= text.n && is_collapsed(text.p + i) && !(spaced && text.p[i] == ' ');
	     i += 8) {
		memcpy(to, text.p + i, 8);
		to += 8;
		spaced = text.p[i + 7] == ' ';
	}
	for (; i < text.n; i++) {
		bool space = is_space[(unsigned char)text.p[i]];
		*to = (char)(space ? ' ' : text.p[i]);
		to += !(space & spaced); /* a branch here would be mispredicted at each word */
		spaced = space;
	}
	out->n = (size_t)(to - out->p);
}

void text_add_code(Buf *out, Str text)
{
	size_t copied = 0;
	for (size_t i = 0; i < text.n; i++) {
		unsigned char c = (unsigned char)text.p[i];
		bool high = c == 0xC2 && i + 1 < text.n &&
			    (unsigned char)text.p[i + 1] < 0xA0; /* U+0080 to U+009F */
		if (high || c == 0x7F || (c < ' ' && !ascii_space((char)c))) {
			buf_add(out, str_from(str_upto(text, i), copied));
			utf8_add_printable(out, (Str){text.p + i, 1 + high}, true);
			copied = i + 1 + high;
		}
	}
	buf_add(out, str_from(text, copied));
}

void text_trim(Buf *out)
{
	while (out->n && ascii_space(out->p[out->n - 1]))
		out->n--;
}

DomNode *text_replace(Dom *dom, uint32_t element, Str text)
{
	EACH_CHILD (child, dom, element)
		dom_hide(dom, child);
	DomNode *node = &dom->nodes.at[element];
	*node = (DomNode){.parent = node->parent, .end = node->end, .is_text = true};
	dom_set_text(dom, node, text);
	return node;
}

typedef struct {
	Buf *out;
	const Dom *dom;
	char mark; /* what goes between two digits here: ^ or _ into a script, and a space out of it
		    */
} PlainWriter;

static char last_of(const Buf *out)
{
	return (char)(out->n ? out->p[out->n - 1] : '\n');
}

static void separate(Buf *out, const DomNode *node)
{
	if (element_is(node->element, OWN_LINE) || node->formula == DISPLAY_FORMULA) {
		text_trim(out);
		if (out->n)
			buf_addc(out, '\n');
	} else if (node->element == EL_TD || node->element == EL_TH) {
		text_collapse(out, S(" "));
	}
}

static bool starts_number(Str text, bool signed_too)
{
	if (signed_too && (str_starts(text, S("−")) || str_starts(text, S("–"))))
		text = str_from(text, S("−").n);
	else if (signed_too && (str_starts(text, S("-")) || str_starts(text, S("+"))))
		text = str_from(text, 1);
	return text.n && ascii_digit(text.p[0]);
}

static void write_text(PlainWriter *writer, Str text, bool preserving)
{
	if (writer->mark && ascii_digit(last_of(writer->out)) &&
	    starts_number(text, writer->mark != ' '))
		buf_addc(writer->out, writer->mark);
	writer->mark = 0;
	(preserving ? text_add_code : text_collapse)(writer->out, text);
}

static void write_children(PlainWriter *writer, uint32_t parent, bool preserving);

/* Within code, an empty line is part of the code, and so is the indentation of the next. */
static void write_code_line(PlainWriter *writer, uint32_t index)
{
	Buf *out = writer->out;
	bool is_break = writer->dom->nodes.at[index].element == EL_BR;
	if (is_break || last_of(out) != '\n')
		buf_addc(out, '\n');
	size_t start = out->n;
	write_children(writer, index, true);
	if (!is_break && out->n && (out->n == start || last_of(out) != '\n'))
		buf_addc(out, '\n');
}

static void write_children(PlainWriter *writer, uint32_t parent, bool preserving)
{
	EACH_CHILD (child, writer->dom, parent) {
		const DomNode *node = &writer->dom->nodes.at[child];
		Element element = node->element;
		if (node->hidden)
			continue;
		if (preserving && element_is(element, OWN_LINE)) {
			write_code_line(writer, child);
			continue;
		}
		separate(writer->out, node);
		if (element == EL_SUP || element == EL_SUB)
			writer->mark = element == EL_SUP ? '^' : '_';
		if (node->is_text)
			write_text(writer,
				   node->blank && !preserving ? S(" ")
							      : dom_text(writer->dom, node),
				   preserving);
		else if (node->is_icon)
			html_decode(writer->out,
				    str_trim(dom_attribute(writer->dom, node, S("alt"))),
				    IN_ATTRIBUTE);
		else
			write_children(writer, child, preserving || element_is(element, PRESERVES));
		if (element == EL_SUP || element == EL_SUB)
			writer->mark = writer->mark && writer->mark != ' ' ? 0 : ' ';
		separate(writer->out, node);
	}
}

void plain_write(Buf *out, const Dom *dom, uint32_t node)
{
	write_children(&(PlainWriter){.out = out, .dom = dom}, node,
		       element_is(dom->nodes.at[node].element, PRESERVES));
	text_trim(out);
}
