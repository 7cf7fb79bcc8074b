#include "text/main/clues.h"

#include "text/main/clutter.h"
#include "text/names.h"

enum { WORDS_OF_ATTRIBUTE = 8, WORDS_OF_TEXT = 10 };

/* Visits up to `count` words, and returns how many more may be. */
static size_t visit_words(Str text, char mark, size_t count, ClueVisitor *visit, void *context)
{
	char clue[1 + LONGEST_WORD] = {mark};
	for (size_t length; count && (length = name_next_word(&text, clue + 1).n);) {
		if (length > (mark == '.' ? 2 : 0)) {
			visit(context, (Str){clue, 1 + length});
			count--;
		}
	}
	return count;
}

static bool names_a_purpose(Str attribute)
{
	return str_eq(attribute, S("class")) || str_eq(attribute, S("id")) ||
	       str_eq(attribute, S("role")) || str_eq(attribute, S("itemprop")) ||
	       str_eq(attribute, S("data-testid")) || str_eq(attribute, S("aria-label"));
}

void clues_of_element(const Blocks *blocks, uint32_t index, ClueVisitor *visit, void *context)
{
	const DomNode *node = &blocks->dom->nodes.at[index];
	if (node->is_text || blocks->contents[index].text > 0.9F * blocks->contents[0].text)
		return;
	/* Elsewhere the name would rule it out, but a thread is made of comments. */
	if (blocks->genre.is_forum && is_comments(blocks, index))
		return;
	if (node->element != EL_DIV && node->element != EL_SPAN && node->element != EL_BODY &&
	    node->element != EL_HTML)
		visit_words(node->name, '<', 1, visit, context);
	for (uint32_t i = 0; i < node->size; i++) {
		const Attribute *attribute = &blocks->dom->attributes.at[node->start + i];
		if (names_a_purpose(attribute->name))
			visit_words(attribute->value, '.', WORDS_OF_ATTRIBUTE, visit, context);
		else if (str_eq(attribute->name, S("aria-hidden")) &&
			 str_eq(attribute->value, S("true")))
			visit(context, S(".hidden"));
	}
}

void clues_of_text(const Blocks *blocks, const Block *block, ClueVisitor *visit, void *context)
{
	size_t count = WORDS_OF_TEXT;
	for (uint32_t i = block->first; i <= block->last && count; i++) {
		const DomNode *node = &blocks->dom->nodes.at[i];
		if (node->is_text && !node->hidden && !node->blank)
			count = visit_words(dom_text(blocks->dom, node), '=', count, visit,
					    context);
	}
}
