#include "extract/auto/words.h"

#include "extract/rules/regex.h"
#include "html/dom.h"

static const char *const regexes[WORDS_COUNT] = {
#define WORDS(id, regex) (regex),
#include "extract/auto/words.def"
#undef WORDS
};

Str words_find(Words words, Str text)
{
	static _Thread_local Pattern patterns[WORDS_COUNT]; /* each is compiled when first needed */
	Pattern *pattern = &patterns[words];
	uint32_t unicode = words <= NAMES_BUY ? 0 : PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF;
	if (!text.n ||
	    (!pattern->code &&
	     !pattern_compile(pattern, regexes[words], PCRE2_CASELESS | unicode)) ||
	    pattern_find(pattern, text, 0) != MATCH_FOUND)
		return (Str){0};
	return regex_kept(pattern, text);
}

double words_shared(Str text, Str other)
{
	size_t shared = 0, all = 1;
	for (Str word; (word = dom_next_word(&text)).n; all += word.n)
		shared += str_contains(other, word) ? word.n : 0;
	return (double)shared / (double)all;
}
