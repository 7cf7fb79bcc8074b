/* PCRE2 patterns, compiled to machine code and with a limit on the work of one match. */
#ifndef SWIM_PATTERN_H
#define SWIM_PATTERN_H

#include "base/str.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

typedef struct {
	pcre2_code *code;
	pcre2_match_data *match; /* the groups of the last match */
	pcre2_match_context *limits;
	pcre2_jit_stack *stack;
} Pattern;

typedef enum { MATCH_GAVE_UP = -1, MATCH_NONE, MATCH_FOUND } Match;

/* `flags` are PCRE2's. On success the caller frees the pattern with pattern_free. */
bool pattern_compile(Pattern *pattern, const char *text, uint32_t flags);
/* Searches from `offset`. After MATCH_GAVE_UP, failure() says why. */
Match pattern_find(Pattern *pattern, Str subject, size_t offset);
void pattern_free(Pattern *pattern);

#endif
