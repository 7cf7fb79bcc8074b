#include "text/main/blocks.h"

#include "text/plain.h"

enum { PROSE_LENGTH = 80, SAMPLE_LENGTH = 120 };

/* What the elements around some text say of it. */
typedef struct {
	uint32_t holder;
	bool linked, bold, italic, preserved;
} TextStyle;

typedef struct {
	Blocks *blocks;
	bool in_block;     /* the last block takes the next text */
	size_t longest;    /* the length of its longest text */
	size_t last_image; /* how many blocks came before it */
	Buf collapsed;
} Cutter;

static void count_characters(Block *block, Str text)
{
	/* Each byte of a sum counts one kind, and a sample is too short to fill it. */
	__extension__ static const uint32_t kinds[256] = {[' '] = 1,
							  ['.'] = 1 << 8,
							  [','] = 1 << 8,
							  ['0' ... '9'] = 1 << 16,
							  ['A' ... 'Z'] = 1 << 24};
	uint32_t sum = 0;
	Str sample = str_upto(text, SAMPLE_LENGTH);
	for (size_t i = 0; i < sample.n; i++)
		sum += kinds[(unsigned char)sample.p[i]];
	block->sampled += (float)sample.n;
	block->spaces += (float)(sum & 0xFF);
	block->marks += (float)(sum >> 8 & 0xFF);
	block->digits += (float)(sum >> 16 & 0xFF);
	block->capitals += (float)(sum >> 24);
	block->final = (char)(sample.n ? text.p[text.n - 1] : 0);
	if (str_ends(text, S("。")) || str_ends(text, S("।")) || str_ends(text, S(".”")))
		block->final = '.';
}

static float quotes(Str declared, Str text)
{
	enum { COMPARED = 20 };
	return (float)(text.n >= COMPARED && str_starts(declared, str_upto(text, COMPARED)));
}

static void add_text(Cutter *cutter, uint32_t index, TextStyle style)
{
	Blocks *blocks = cutter->blocks;
	Str text = str_trim(dom_text(blocks->dom, &blocks->dom->nodes.at[index]));
	if (!text.n || str_eq(text, S("\xC2\xA0")))
		return;
	if (!style.preserved) {
		cutter->collapsed.n = 0;
		text_collapse(&cutter->collapsed, text);
		text = buf_str(&cutter->collapsed);
	}
	if (!cutter->in_block) {
		PUSH(*blocks, (Block){.first = index,
				      .holder = style.holder,
				      .longest = index,
				      .in_title = quotes(blocks->genre.title, text),
				      .in_description = quotes(blocks->genre.description, text),
				      .since_image = (float)(blocks->n - cutter->last_image)});
		blocks->at[blocks->n - 1].contents.blocks = blocks->contents[index].blocks = 1;
		cutter->in_block = true;
		cutter->longest = 0;
	}
	Block *block = &blocks->at[blocks->n - 1];
	float size = (float)text.n;
	block->last = index;
	if (text.n > cutter->longest) {
		block->longest = index;
		cutter->longest = text.n;
	}
	block->hash = block->hash * 31 + str_hash(text);
	block->contents.text += blocks->contents[index].text = size;
	block->contents.linked += blocks->contents[index].linked = style.linked ? size : 0;
	block->bold += style.bold ? size : 0;
	block->italic += style.italic ? size : 0;
	count_characters(block, text);
}

static TextStyle style_within(TextStyle style, Element element, uint32_t index)
{
	if (element_is(element, OWN_LINE) && !style.preserved)
		style.holder = index;
	style.linked |= element == EL_A || element == EL_BUTTON;
	style.bold |= element == EL_B || element == EL_STRONG;
	style.italic |= element == EL_I || element == EL_EM || element == EL_SMALL;
	style.preserved |= element_is(element, PRESERVES);
	return style;
}

static void cut_children(Cutter *cutter, uint32_t parent, TextStyle style)
{
	const Dom *dom = cutter->blocks->dom;
	EACH_CHILD (child, dom, parent) {
		const DomNode *node = &dom->nodes.at[child];
		Element element = node->element;
		if (node->hidden || node->blank)
			continue;
		if (node->is_text) {
			add_text(cutter, child, style);
			continue;
		}
		cutter->blocks->contents[child] = (Contents){
			.images = (float)(element == EL_IMG),
			.links = (float)(element == EL_A),
			.code = (float)(element == EL_PRE),
			.headings = element_is(element, HEADING),
			.fields = (float)(element == EL_INPUT || element == EL_BUTTON ||
					  element == EL_SELECT || element == EL_TEXTAREA)};
		cutter->last_image = element == EL_IMG ? cutter->blocks->n : cutter->last_image;
		bool joins = !element_is(element, OWN_LINE) || element == EL_BR || style.preserved;
		cutter->in_block &= joins;
		cut_children(cutter, child, style_within(style, element, child));
		cutter->in_block &= joins;
	}
}

static void add_up_contents(Blocks *blocks)
{
	for (size_t i = 0; i < blocks->n; i++) {
		Contents *own = &blocks->at[i].contents;
		own->prose = own->text - own->linked >= PROSE_LENGTH ? own->text - own->linked : 0;
		blocks->contents[blocks->at[i].first].prose = own->prose;
	}
	for (size_t i = blocks->dom->nodes.n - 1; i; i--) {
		const Contents *part = &blocks->contents[i];
		Contents *whole = &blocks->contents[blocks->dom->nodes.at[i].parent];
		whole->text += part->text;
		whole->linked += part->linked;
		whole->blocks += part->blocks;
		whole->images += part->images;
		whole->fields += part->fields;
		whole->links += part->links;
		whole->headings += part->headings;
		whole->code += part->code;
		whole->prose += part->prose;
	}
}

static void count_copies(Blocks *blocks)
{
	enum { MOST_STEPS = 64 }; /* so that texts made to collide cost no more time */
	size_t size = 2 * blocks->n + 1;
	Block **firsts = mem_new((size + MOST_STEPS) * sizeof(Block *)); /* of each text, by hash */
	for (int pass = 0; pass < 2; pass++) {
		for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
			Block **slot = &firsts[block->hash % size], **last = slot + MOST_STEPS;
			while (slot < last && *slot && (*slot)->hash != block->hash)
				slot++;
			*slot = *slot ? *slot : block;
			Block *first = (*slot)->hash == block->hash ? *slot : block;
			first->copies += (float)(pass == 0);
			block->copies = first->copies;
			block->repeats = block != first;
		}
	}
	free(firsts);
}

void blocks_cut(Blocks *blocks, const Dom *dom)
{
	*blocks = (Blocks){.dom = dom, .genre = genre_of(dom)};
	blocks->at = mem_grow(NULL, &blocks->room, 1,
			      sizeof(Block)); /* loops add to it, so it is never NULL */
	blocks->contents = mem_new(dom->nodes.n * sizeof(Contents));
	Cutter cutter = {.blocks = blocks};
	cut_children(&cutter, 0, (TextStyle){0});
	buf_free(&cutter.collapsed);
	add_up_contents(blocks);
	count_copies(blocks);
}

void block_add_text(Buf *out, const Dom *dom, const Block *block, size_t limit)
{
	for (uint32_t i = block->first; i <= block->last && out->n < limit; i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (node->is_text && !node->hidden)
			text_collapse(out, str_upto(dom_text(dom, node), limit));
		else if (node->element == EL_BR || element_is(node->element, TABLE_PART))
			text_collapse(out, S(" "));
	}
}

void blocks_free(Blocks *blocks)
{
	free(blocks->at);
	free(blocks->contents);
}
