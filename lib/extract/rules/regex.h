/* Links and items from the matches of a regular expression. */
#ifndef SWIM_REGEX_H
#define SWIM_REGEX_H

#include "base/pattern.h"
#include "extract/page.h"

typedef struct {
	Str name;
	uint32_t group;
} RegexField;

typedef struct {
	Pattern pattern;
	ARRAY(RegexField) fields; /* the named groups, `url` among them, in order */
	int link_group;           /* when there is no `url`: 0, 1, or -1 for no link */
} Regex;

/* Whether or not it succeeds, the caller frees the regex with regex_free. */
bool regex_compile(Regex *regex, const char *text);
/* Adds each match's link, for `handler`, and its item. Returns the number of matches. */
size_t regex_apply(Regex *regex, Page *page, Str handler);
void regex_free(Regex *regex);

#endif
