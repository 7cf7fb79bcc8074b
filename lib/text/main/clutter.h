/* The parts of a page that --main can name as no part of its content. */
#ifndef SWIM_CLUTTER_H
#define SWIM_CLUTTER_H

#include "text/main/blocks.h"

/* Of two kinds, an element is the later. */
typedef enum {
	NO_CLUTTER,
	LINKS,      /* it has no telling name, but is mostly links */
	TRIMMING,   /* what stands around a story, such as its date or a video */
	NAVIGATION, /* menus, footers and sidebars */
	CREDITS,    /* captions, and notes on the author */
	PROMOTION,  /* advertisements, share bars and related links */
	CLUTTER_KINDS
} Clutter;

/* What its element, role, class or id says that it is. */
Clutter clutter_named(const Blocks *blocks, uint32_t index);
/* Whether a block only says such a thing as "Advertisement", "Read more: ..." or "Next: ...". */
bool is_clutter_label(const Blocks *blocks, const Block *block);

/* Whether it is what a forum shows of a post's writer: a signature or a profile. */
bool is_signature(const Blocks *blocks, uint32_t node);
/* Whether it is readers' comments, or one of them. */
bool is_comments(const Blocks *blocks, uint32_t node);
/* Whether a part of those is for answering, voting or sharing. */
bool is_comment_control(const Blocks *blocks, uint32_t node);

#endif
