/* A phrase as CommonMark's inlines: its runs, with the delimiters that their styles need. */
#ifndef SWIM_INLINES_H
#define SWIM_INLINES_H

#include "text/markdown/phrase.h"

/* Only a paragraph may have several lines. */
typedef enum { IN_PARAGRAPH, IN_HEADING, IN_CELL } PhrasePlace;

/* Appends it, escaping whatever text would be read as markup, and empties it. */
void inlines_write(Buf *out, Phrase *phrase, PhrasePlace place);

#endif
