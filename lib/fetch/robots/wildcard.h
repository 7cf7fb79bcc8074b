/* The patterns of robots.txt: a prefix, where * is any text and a final $ is the end. */
#ifndef SWIM_WILDCARD_H
#define SWIM_WILDCARD_H

#include "base/str.h"

/* ASCII text to try many patterns on. Set `text` and zero the rest. The owner frees `positions`. */
typedef struct {
	Str text;
	uint64_t *
		positions; /* for each character, a row with a bit for each place where it stands */
	size_t words;      /* in a row */
} Subject;

/* `pattern` is ASCII too. Takes at most a step for each of its bytes and each 64 of the text's. */
bool wildcard_matches(Str pattern, Subject *subject);

#endif
