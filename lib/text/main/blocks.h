/* A page cut into blocks of text: paragraphs, headings, list items, table rows and the like. */
#ifndef SWIM_BLOCKS_H
#define SWIM_BLOCKS_H

#include "text/main/genre.h"

/* What a block or an element holds. Amounts of text are in bytes, so that any script has them. */
typedef struct {
	float text, linked, blocks, images, fields, links, headings, code;
	float prose; /* the unlinked text of long blocks */
} Contents;

typedef struct {
	uint32_t first, last; /* its first and last text nodes */
	uint32_t holder;      /* the innermost element that has lines of its own */
	uint32_t longest;     /* its longest text node */
	Contents contents;
	float bold, italic;
	float sampled, spaces, marks, digits, capitals; /* in the start of each text node */
	char final;    /* its last character, with a full stop for those of other scripts */
	uint64_t hash; /* of its text */
	float copies;  /* how many blocks have this text */
	bool repeats;  /* an earlier one has it */
	float in_title, in_description; /* 1 if it starts as the page's own, and 0 if not */
	float since_image;              /* how many blocks stand between the last image and it */
	float belief; /* the probability that it is main content, as judged so far */
	bool kept;
} Block;

typedef struct {
	const Dom *dom;
	Block *at;
	size_t n, room;
	Contents *contents; /* of each node of the page */
	Genre genre;
} Blocks;

void blocks_cut(Blocks *blocks, const Dom *dom);
/* Appends a block's text, stopping at the first node that takes `out` past `limit` bytes. */
void block_add_text(Buf *out, const Dom *dom, const Block *block, size_t limit);
void blocks_free(Blocks *blocks);

#endif
