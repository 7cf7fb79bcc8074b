/* Searches try 64 positions at once: with memmem(3), a hostile file took seconds for one long URL.
 */
#include "fetch/robots/wildcard.h"

#include "base/mem.h"

enum { WORD = 64, CHARACTERS = 128 };

static uint64_t *row_of(const Subject *subject, char c)
{
	return subject->positions + (size_t)(c & (CHARACTERS - 1)) * subject->words;
}

static void index_text(Subject *subject)
{
	subject->words = subject->text.n / WORD + 2;
	subject->positions = mem_new(CHARACTERS * subject->words * sizeof(uint64_t));
	for (size_t i = 0; i < subject->text.n; i++)
		row_of(subject, subject->text.p[i])[i / WORD] |= (uint64_t)1 << i % WORD;
}

/* A bit for each of the 64 positions from `start` where `c` stands. */
static uint64_t places_of(const Subject *subject, char c, size_t start)
{
	const uint64_t *word = row_of(subject, c) + start / WORD;
	return word[0] >> start % WORD | word[1] << 1 << (WORD - 1 - start % WORD);
}

/* Moves `at` past the next occurrence of `piece`, if there is one. */
static bool skip_past(Subject *subject, Str piece, size_t *at)
{
	if (!subject->positions)
		index_text(subject);
	for (; *at + piece.n <= subject->text.n; *at += WORD) {
		uint64_t starts = UINT64_MAX;
		for (size_t i = 0; starts && i < piece.n; i++)
			starts &= places_of(subject, piece.p[i], *at + i);
		if (starts) {
			*at += (size_t)__builtin_ctzll(starts) + piece.n;
			return true;
		}
	}
	return false;
}

/* Taking each piece where it first fits leaves the most room for the rest, so none is retried. */
bool wildcard_matches(Str pattern, Subject *subject)
{
	bool anchored = str_ends(pattern, S("$"));
	pattern.n -= anchored;
	size_t star = str_find(pattern, '*'), at = star;
	if (!str_starts(subject->text, str_upto(pattern, star)))
		return false;
	if (star == pattern.n)
		return !anchored || at == subject->text.n;
	while (star < pattern.n) {
		pattern = str_from(pattern, star + 1);
		star = str_find(pattern, '*');
		if (anchored && star == pattern.n)
			return str_ends(str_from(subject->text, at), pattern);
		if (!skip_past(subject, str_upto(pattern, star), &at))
			return false;
	}
	return true;
}
