#include "text/main/main_content.h"

#include "text/main/clutter.h"
#include "text/main/model.h"
#include "text/main/overlays.h"
#include "text/main/region.h"

/* Of a page that has any text, something is left. */
static void keep_something(Blocks *blocks)
{
	Block *best = blocks->at;
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		if (block->kept)
			return;
		best = block->belief > best->belief ? block : best;
	}
	best->kept = true;
}

/* How much text is kept within each node. The caller frees it. */
static float *sum_kept(const Blocks *blocks)
{
	const Dom *dom = blocks->dom;
	float *kept = mem_new(dom->nodes.n * sizeof *kept);
	for (const Block *block = blocks->at; block < blocks->at + blocks->n; block++)
		kept[block->longest] = block->kept ? block->contents.text : 0;
	for (size_t i = dom->nodes.n - 1; i; i--)
		kept[dom->nodes.at[i].parent] += kept[i];
	return kept;
}

/* An image goes with the text around it. That of a figure stays even if its caption does not. */
static bool is_illustration(const Blocks *blocks, const float *kept, uint32_t region,
			    uint32_t image)
{
	enum { MOST_LEVELS = 12 };
	const DomNode *nodes = blocks->dom->nodes.at;
	uint32_t node = image;
	bool in_figure = false;
	for (int level = 0; level < MOST_LEVELS && node > region && !kept[node]; level++) {
		in_figure |= nodes[node].element == EL_FIGURE;
		if ((blocks->contents[node].text > 0 && !in_figure) ||
		    clutter_named(blocks, node) > TRIMMING)
			return false;
		node = nodes[node].parent;
	}
	return image > region && image < nodes[region].end && kept[node] > 0 &&
	       (in_figure || blocks->genre.kind == MANUAL);
}

/*
 * Hides the text, images and rules among some nodes. Within the region the elements that hold them
 * stay. Outside it a block is emptied, so that the writers need not walk through it.
 */
static void hide_between(Dom *dom, const Blocks *blocks, const float *kept, uint32_t region,
			 uint32_t start, uint32_t end)
{
	for (uint32_t i = start; i < end; i++) {
		DomNode *node = &dom->nodes.at[i];
		bool outside = node->end <= region || i >= dom->nodes.at[region].end;
		if (outside && node->end <= end && element_is(node->element, OWN_LINE) &&
		    !element_is(node->element, TABLE_PART | VOID))
			while (i + 1 < node->end)
				dom->nodes.at[++i].hidden = true;
		else if (!node->hidden)
			node->hidden = node->is_text || node->element == EL_HR ||
				       (node->element == EL_IMG &&
					!is_illustration(blocks, kept, region, i));
	}
}

/* Appends a copy of a subtree to the document, and returns how far its nodes have moved. */
static uint32_t append_copy(Dom *dom, uint32_t root)
{
	uint32_t shift = (uint32_t)dom->nodes.n - root, end = dom->nodes.at[root].end;
	for (uint32_t i = root; i < end; i++) {
		DomNode node = dom->nodes.at[i];
		node.parent = i == root ? 0 : node.parent + shift;
		node.end += shift;
		node.element = i == root && !node.element ? EL_DIV : node.element;
		node.hidden |= node.element == EL_IMG; /* an avatar */
		PUSH(dom->nodes, node);
	}
	dom->nodes.at[0].end = (uint32_t)dom->nodes.n;
	return shift;
}

/* Copies comments to the end, without their forms and buttons. `block` is their first. */
static void append_thread(Dom *dom, const Blocks *blocks, uint32_t root, const Block *block)
{
	uint32_t end = dom->nodes.at[root].end, shift = append_copy(dom, root);
	for (uint32_t i = root + 1; i < end; i++) {
		if (blocks->contents[i].text > 0 && is_comment_control(blocks, i)) {
			dom_hide(dom, i + shift);
			i = dom->nodes.at[i].end - 1;
		}
	}
	bool has_comment = false;
	for (; block < blocks->at + blocks->n && block->first < end; block++)
		has_comment |= !dom->nodes.at[MIN(block->longest, end - 1) + shift].hidden &&
			       !element_is(dom->nodes.at[block->holder].element, HEADING) &&
			       block->contents.text > 2 * block->contents.linked;
	if (!has_comment) /* it only counts them, or asks for some */
		dom_hide(dom, root + shift);
}

/* Moves comments after the main text, also those that it has kept. */
static void append_comments(Dom *dom, Blocks *blocks, const float *kept)
{
	Block *block = blocks->at, *end = blocks->at + blocks->n;
	for (uint32_t i = 1, count = (uint32_t)dom->nodes.n; i < count; i++) {
		Element element = dom->nodes.at[i].element;
		if (element == EL_ASIDE || element == EL_NAV) /* they list other pages' comments */
			i = is_comments(blocks, i) ? i : dom->nodes.at[i].end - 1;
		/* A manual may have a section on comments, and a forum is made of them. */
		bool is_content = kept[i] > (blocks->genre.kind == MANUAL || blocks->genre.is_forum
						     ? 0
						     : 0.5F * kept[0]);
		if (!blocks->contents[i].text || is_content || !is_comments(blocks, i))
			continue;
		while (block < end && block->first < i)
			block++;
		append_thread(dom, blocks, i, block);
		for (; block < end && block->first < dom->nodes.at[i].end; block++)
			block->kept = false;
		i = dom->nodes.at[i].end - 1;
	}
}

void main_content_keep(Dom *dom, bool comments)
{
	Blocks blocks;
	overlays_hide(dom);
	blocks_cut(&blocks, dom);
	uint32_t region = 0, count = (uint32_t)dom->nodes.n, kept_until = 0;
	if (blocks.n) {
		model_set_beliefs(&blocks);
		region = region_keep(&blocks);
		keep_something(&blocks);
	}
	float *kept = sum_kept(&blocks);
	if (comments)
		append_comments(dom, &blocks, kept);
	for (size_t i = 0; i < blocks.n; i++) {
		const Block *block = &blocks.at[i];
		if (!block->kept)
			continue;
		if (!i || !block[-1].kept)
			hide_between(dom, &blocks, kept, region, kept_until, block->first);
		kept_until = block->last + 1;
	}
	hide_between(dom, &blocks, kept, region, kept_until, count);
	free(kept);
	blocks_free(&blocks);
}
