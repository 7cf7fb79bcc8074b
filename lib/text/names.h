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
	size_t i = 0, length = 0;
	while (i < rest->n && !ascii_letter(rest->p[i]))
		i++;
	for (bool lower = false; i < rest->n && ascii_letter(rest->p[i]); i++) {
		if (lower && rest->p[i] < 'a')
			break;
		lower = rest->p[i] >= 'a';
		if (length < LONGEST_WORD)
			word[length++] = ascii_lower(rest->p[i]);
	}
	*rest = str_from(*rest, i);
	return (Str){word, length};
}

/* Whether any word of `name` is in the list, which spaces separate. */
static inline bool name_has_word(Str name, Str list)
{
	char letters[LONGEST_WORD];
	for (Str word; (word = name_next_word(&name, letters)).n;)
		if (str_listed(list, ' ', word))
			return true;
	return false;
}

/* Cut short, so that asking again for each of its descendants takes bounded time. */
static inline Str class_of(const Dom *dom, uint32_t node)
{
	return str_upto(dom_attribute(dom, &dom->nodes.at[node], S("class")), LONGEST_CLASS);
}

#endif
