/* Links and items from the matches of a regular expression. */
#ifndef SWIM_REGEX_H
#define SWIM_REGEX_H

#include "base/clock.h"
#include "base/pattern.h"
#include "extract/page.h"

#include <time.h>

typedef struct {
	Str name;
	uint32_t group;
} RegexField;

typedef struct {
	Pattern pattern;
	ARRAY(RegexField) fields; /* the named groups, `url` among them, in order */
	int link_group;           /* when there is no `url`: 0, 1, or -1 for no link */
	clock_t used;             /* the processor time when its search of this page began */
	Millis began;
} Regex;

/* Whether or not it succeeds, the caller frees the regex with regex_free. */
bool regex_compile(Regex *regex, const char *text);
/* Adds each match's link, for `handler`, and its item. Returns the number of matches. */
size_t regex_apply(Regex *regex, Page *page, Str handler);
/* Starts the time that the regex may take on a page, for the calls of regex_cut that follow. */
void regex_start(Regex *regex);
/* What regex_kept gives for the first match. Its `p` is NULL if there is none. */
Str regex_cut(Regex *regex, Page *page, Str text);
/* The first group that took part in a pattern's last match, or else the whole match. */
Str regex_kept(const Pattern *pattern, Str text);
void regex_free(Regex *regex);

#endif
