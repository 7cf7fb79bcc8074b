/* The words by which shops say what a thing is, as the regexes of words.def. */
#ifndef SWIM_WORDS_H
#define SWIM_WORDS_H

#include "base/str.h"

typedef enum {
#define WORDS(id, regex) id,
#include "extract/auto/words.def"
#undef WORDS
	WORDS_COUNT
} Words;

/* The first group of the first match, or else that match. Its `p` is NULL if there is none. */
Str words_find(Words words, Str text);
/* The share of a text's bytes that are in words which the other has too, from 0 to 1. */
double words_shared(Str text, Str other);

#endif
