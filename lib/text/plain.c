#include "text/plain.h"

#include "text/spacing.h"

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

static void write_children(Buf *out, const Outline *outline, uint32_t parent, bool preserving)
{
	EACH_CHILD(child, outline, parent)
	{
		const OutlineNode *node = &outline->nodes.at[child];
		if (node->hidden)
			continue;
		if (node->is_text) {
			Str text = outline_text(outline, node);
			bool spaced = !out->n || ascii_space(out->p[out->n - 1]);
			buf_add(out, str_from(text, !preserving && spaced && text.p[0] == ' '));
			continue;
		}
		/* An empty line of code is part of the code. */
		if (preserving && node->element == EL_BR) {
			buf_addc(out, '\n');
			continue;
		}
		separate(out, node->element);
		write_children(out, outline, child,
			       preserving || element_is(node->element, PRESERVES));
		separate(out, node->element);
	}
}

void plain_write(Buf *out, const Outline *outline, uint32_t node)
{
	write_children(out, outline, node, element_is(outline->nodes.at[node].element, PRESERVES));
	text_trim(out);
}
