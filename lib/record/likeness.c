#include "record/likeness.h"

#include "base/buf.h"
#include "http/media_type.h"

enum { SEARCHED_FOR_TITLE = 64 << 10, WORDS_READ = 1 << 10 };

static bool is_word_byte(char c)
{
	return ascii_letter(c) || ascii_digit(c) || c == '-' || c == '_';
}

/* A word with a digit in it may be the id of a request, so it does not count. */
static uint64_t hash_of_words(Str text)
{
	Buf words = {0};
	for (size_t start = 0, end = 0; start < text.n; start = end + 1) {
		bool has_digit = false;
		for (end = start; end < text.n && is_word_byte(text.p[end]); end++)
			has_digit |= ascii_digit(text.p[end]);
		buf_add(&words, has_digit ? S("") : str_from(str_upto(text, end), start));
	}
	uint64_t hash = str_hash(buf_str(&words));
	buf_free(&words);
	return hash;
}

/* It runs for every page, so it looks for the tag instead of parsing. */
int64_t likeness_of(Str type, Str body)
{
	for (Str rest = str_upto(body, media_type_is_html(type) ? SEARCHED_FOR_TITLE : 0);
	     rest.n;) {
		str_cut(&rest, '<');
		if (str_case_starts(rest, S("title"))) {
			str_cut(&rest, '>');
			return (int64_t)(str_hash(str_trim(str_cut(&rest, '<'))) | HAS_TITLE);
		}
	}
	return (int64_t)(hash_of_words(str_upto(body, WORDS_READ)) & ~(uint64_t)HAS_TITLE);
}
