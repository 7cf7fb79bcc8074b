#include "base/pattern.h"

#include "base/error.h"

enum { MATCH_LIMIT = 10000000, STACK_START = 32 << 10, STACK_LIMIT = 8 << 20, MESSAGE_SIZE = 256 };

static void note_error(int code)
{
	PCRE2_UCHAR message[MESSAGE_SIZE];
	pcre2_get_error_message(code, message, sizeof message);
	failure_set("%s", (const char *)message);
}

bool pattern_compile(Pattern *pattern, const char *text, uint32_t flags)
{
	int code;
	PCRE2_SIZE offset;
	*pattern = (Pattern){.code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, flags,
						   &code, &offset, NULL)};
	if (!pattern->code) {
		note_error(code);
		return fail("bad pattern '%s': %s at offset %zu", text, failure(), offset);
	}
	pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
	pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
	pattern->limits = pcre2_match_context_create(NULL);
	if (!pattern->match || !pattern->limits) {
		pattern_free(pattern);
		return fail("out of memory");
	}
	pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
	pcre2_set_heap_limit(pattern->limits, STACK_LIMIT >> 10);
	return true;
}

Match pattern_find(Pattern *pattern, Str subject, size_t offset)
{
	int code = pcre2_match(pattern->code, (PCRE2_SPTR)(subject.n ? subject.p : ""), subject.n,
			       offset, 0, pattern->match, pattern->limits);
	/* Few patterns need a stack of their own, and with thousands of stacks a fork fails. */
	if (code == PCRE2_ERROR_JIT_STACKLIMIT && !pattern->stack &&
	    (pattern->stack = pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL))) {
		pcre2_jit_stack_assign(pattern->limits, NULL, pattern->stack);
		return pattern_find(pattern, subject, offset);
	}
	if (code >= 0)
		return MATCH_FOUND;
	if (code == PCRE2_ERROR_NOMATCH)
		return MATCH_NONE;
	note_error(code);
	return MATCH_GAVE_UP;
}

void pattern_free(Pattern *pattern)
{
	pcre2_jit_stack_free(pattern->stack);
	pcre2_match_context_free(pattern->limits);
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	*pattern = (Pattern){0};
}
