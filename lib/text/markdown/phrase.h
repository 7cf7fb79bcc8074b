/* The text of one Markdown paragraph, heading or cell, with its emphasis, code and links. */
#ifndef SWIM_PHRASE_H
#define SWIM_PHRASE_H

#include "base/buf.h"

/* The first two add up to the number of asterisks that write them. */
typedef enum { ITALIC = 1, BOLD = 2, CODE = 4, IMAGE = 8 } Typeface;

typedef struct {
	unsigned typeface;
	Str link; /* where it leads, or empty. Its `p` tells two links apart */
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
	char gap; /* the space or newline that goes before the next text, or 0 */
} Phrase;

/* Adds valid UTF-8. Each run of white space becomes one space, and none is kept at the ends. */
void phrase_add(Phrase *phrase, Str text, PhraseStyle style);
void phrase_add_image(Phrase *phrase, Str description, Str source, PhraseStyle style);
void phrase_break_line(Phrase *phrase);

/* Only a paragraph may have several lines. */
typedef enum { IN_PARAGRAPH, IN_HEADING, IN_CELL } PhrasePlace;

/* Appends it as CommonMark, escaping whatever text would be read as markup, and empties it. */
void phrase_write(Phrase *phrase, Buf *out, PhrasePlace place);
void phrase_free(Phrase *phrase);

/* The length of the longest run of backticks, which a code span or a fence must outdo. */
size_t longest_backticks(Str code);

#endif
