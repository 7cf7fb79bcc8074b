#include "text/plain.h"

void text_collapse(Buf *out, Str text)
{
	static const bool is_space[256] = {
		[' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, ['\f'] = 1};
	char *to = buf_room(out, text.n);
	bool spaced = !out->n || ascii_space(to[-1]);
	for (size_t i = 0; i < text.n; i++) {
		bool space = is_space[(unsigned char)text.p[i]];
		*to = (char)(space ? ' ' : text.p[i]);
		to += !(space & spaced); /* a branch here would be mispredicted at each word */
		spaced = space;
	}
	out->n = (size_t)(to - out->p);
}

void text_trim(Buf *out)
{
	while (out->n && ascii_space(out->p[out->n - 1]))
		out->n--;
}

static void separate(Buf *out, Element element)
{
	if (element_is(element, OWN_LINE)) {
		text_trim(out);
		if (out->n)
			buf_addc(out, '\n');
	} else if (element == EL_TD || element == EL_TH) {
		text_collapse(out, S(" "));
	}
}

static void write_children(Buf *out, const Dom *dom, uint32_t parent, bool preserving)
{
	EACH_CHILD(child, dom, parent)
	{
		const DomNode *node = &dom->nodes.at[child];
		if (node->hidden)
			continue;
		if (node->is_text) {
			(preserving ? buf_add : text_collapse)(out, dom_text(dom, node));
			continue;
		}
		/* An empty line of code is part of the code. */
		if (preserving && node->element == EL_BR) {
			buf_addc(out, '\n');
			write_children(out, dom, child, true); /* in XHTML it may be left open */
			continue;
		}
		separate(out, node->element);
		write_children(out, dom, child, preserving || element_is(node->element, PRESERVES));
		separate(out, node->element);
	}
}

void plain_write(Buf *out, const Dom *dom, uint32_t node)
{
	write_children(out, dom, node, element_is(dom->nodes.at[node].element, PRESERVES));
	text_trim(out);
}
