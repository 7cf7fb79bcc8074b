/* Lays out Markdown's blocks: the marks of the quotations and list items that they are in. */
#ifndef SWIM_MARGIN_H
#define SWIM_MARGIN_H

#include "base/buf.h"

/* Deeper ones are written at this depth, so that a line's margin has a bounded width. */
enum { MARGIN_DEPTH = 16 };

/* Set `out` and zero the rest. */
typedef struct {
	Buf *out;
	struct {
		char marker[16]; /* "> ", "- " or "12. " */
		bool begun;      /* a line has been written in it */
	} open[MARGIN_DEPTH];
	size_t depth; /* may pass MARGIN_DEPTH */
	bool tight;   /* the next block needs no blank line before it */
} Margin;

/* Nothing is written for one that stays empty. An item that is `begun` has no marker again. */
void margin_open(Margin *margin, const char *marker, bool begun);
/* Returns whether anything was written in it. */
bool margin_close(Margin *margin);
/* Writes the lines of a block, unless it is empty. */
void margin_write(Margin *margin, Str block);

#endif
