/* The words of classes and ids, by which pages say what an element is for. */
#ifndef SWIM_NAMES_H
#define SWIM_NAMES_H

#include "html/dom.h"

enum { LONGEST_WORD = 16, LONGEST_CLASS = 512 };

/*
 * Takes the next run of letters from `rest`, and returns its start in lower case, in `word`.
 * "postBody" is two words. Returns an empty word at the end.
 */
static inline Str name_next_word(Str *rest, char word[LONGEST_WORD])
{
	Str name = *rest;
	size_t i = 0, length = 0;
	while (i < name.n && (unsigned char)((name.p[i] | 0x20) - 'a') >= 26)
		i++;
	for (; i < name.n && name.p[i] >= 'A' && name.p[i] <= 'Z'; i++)
		if (length < LONGEST_WORD)
			word[length++] = (char)(name.p[i] | 0x20);
	for (char c; i < name.n && (c = name.p[i]) >= 'a' && c <= 'z'; i++)
		if (length < LONGEST_WORD)
			word[length++] = c;
	*rest = str_from(name, i);
	return (Str){word, length};
}

/* Whether `word` is in a list that single spaces separate. Quicker than str_listed. */
static inline bool is_among(Str word, Str list)
{
	if (!word.n || !list.n)
		return false;
	const char *at = list.p, *end = list.p + list.n;
	for (; (at = memchr(at, word.p[0], (size_t)(end - at))); at++)
		if ((at == list.p || at[-1] == ' ') &&
		    str_starts((Str){at, (size_t)(end - at)}, word) &&
		    (at + word.n == end || at[word.n] == ' '))
			return str_find(word, ' ') == word.n;
	return false;
}

/* Whether any word of `name` is in the list, which spaces separate. */
static inline bool name_has_word(Str name, Str list)
{
	char letters[LONGEST_WORD];
	for (Str word; (word = name_next_word(&name, letters)).n;)
		if (is_among(word, list))
			return true;
	return false;
}

/* Cut short, so that asking again for each of its descendants takes bounded time. */
static inline Str class_of(const Dom *dom, uint32_t node)
{
	return str_upto(dom_attribute(dom, &dom->nodes.at[node], S("class")), LONGEST_CLASS);
}

static inline bool is_main_element(const Dom *dom, const DomNode *node)
{
	return node->element == EL_MAIN || str_eq(dom_attribute(dom, node, S("role")), S("main"));
}

#endif
