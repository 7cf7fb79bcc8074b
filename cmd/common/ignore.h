/* --ignore-text: taking what is no change out of the content that is compared. */
#ifndef SWIM_IGNORE_H
#define SWIM_IGNORE_H

#include "base/options.h"
#include "base/pattern.h"

typedef struct {
	ARRAY(Pattern) patterns;
	Buf kept;
} Ignored;

/* Dies if a pattern is bad. */
void ignored_start(Ignored *ignored, const Options *options);
/*
 * Removes each match from `text`, with the spaces or the empty line that this leaves. So text that
 * has a match equals text that lacks it. Fails if a pattern takes too long.
 */
bool ignored_remove(Ignored *ignored, Buf *text);
void ignored_free(Ignored *ignored);

/*
 * Appends an item in a form that is equal for equal items, whatever the order of their fields or
 * the spelling of their strings, and without what is ignored. Fails as ignored_remove does.
 */
bool ignored_add_item(Ignored *ignored, Str json, Buf *out);

#endif
