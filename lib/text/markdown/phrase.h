/* The text of one Markdown paragraph, heading or cell, with its emphasis, code and links. */
#ifndef SWIM_PHRASE_H
#define SWIM_PHRASE_H

#include "base/buf.h"

/* The first two add up to the number of asterisks that write them. */
typedef enum { ITALIC = 1, BOLD = 2, CODE = 4, IMAGE = 8, VERBATIM = 16, TEX = 32 } Typeface;

typedef struct {
	unsigned typeface;
	bool struck;
	char scripts[4]; /* a p or a b for each <sup> or <sub> that it is in, and then NULs */
	Str link;        /* where it leads, or empty. Its `p` tells two links apart */
} PhraseStyle;

typedef struct {
	size_t start, end; /* in Phrase.text */
	PhraseStyle style;
	Str source; /* of an image */
} PhraseRun;

/* Empty when zeroed. The URLs that it is given must last until it is written. */
typedef struct {
	Buf text;
	ARRAY(PhraseRun) runs;
	char gap;       /* the space or newline that goes before the next text, or 0 */
	bool ends_code; /* that gap is not code, so it parts two spans of code */
} Phrase;

/* Adds valid UTF-8. Each run of white space becomes one space, and none is kept at the ends. */
void phrase_add(Phrase *phrase, Str text, PhraseStyle style);
void phrase_add_image(Phrase *phrase, Str description, Str source, PhraseStyle style);
/* Adds text with its spaces, as a run of its own in that typeface: CODE, TEX, or VERBATIM Markdown.
 */
void phrase_add_run(Phrase *phrase, Str text, Typeface typeface, PhraseStyle style);
/* Appends TeX as one line. */
void tex_join_lines(Buf *out, Str tex);
void phrase_break_line(Phrase *phrase);

void phrase_free(Phrase *phrase);

#endif
