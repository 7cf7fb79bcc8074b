#include "text/mend.h"

/* The table or list that a block is a row or an item of; or 0. */
static uint32_t container_of(const OutlineNode *nodes, const Block *block)
{
	uint32_t part = block->holder;
	if (nodes[part].element == EL_P)
		part = nodes[part].parent;
	Element element = nodes[part].element;
	if (element != EL_TR && element != EL_LI && element != EL_DT && element != EL_DD)
		return 0;
	uint32_t container = nodes[part].parent;
	return element_is(nodes[container].element, TABLE_PART) ? nodes[container].parent
								: container;
}

static void complete_containers(Blocks *blocks)
{
	const OutlineNode *nodes = blocks->outline->nodes.at;
	float *kept = mem_new(blocks->outline->nodes.n * sizeof *kept); /* text, within each node */
	for (size_t i = 0; i < blocks->n; i++)
		kept[blocks->at[i].first] = blocks->at[i].kept ? blocks->at[i].contents.text : 0;
	for (size_t i = blocks->outline->nodes.n - 1; i; i--)
		kept[nodes[i].parent] += kept[i];
	for (size_t i = 0; i < blocks->n; i++) {
		uint32_t container = container_of(nodes, &blocks->at[i]);
		blocks->at[i].kept |=
			container && kept[container] > 0.6F * blocks->contents[container].text;
	}
	free(kept);
}

void mend_holes(Blocks *blocks)
{
	complete_containers(blocks);
	/* From the end, so that a heading above a heading is kept too. An h1 repeats the title. */
	for (size_t i = blocks->n - 1; i--;) {
		Block *block = &blocks->at[i];
		Element element = blocks->outline->nodes.at[block->holder].element;
		if (element_is(element, HEADING) && element != EL_H1)
			block->kept |= block[1].kept && !block->contents.linked;
		else if (element == EL_PRE)
			block->kept |= block[1].kept || (i && block[-1].kept);
	}
}
