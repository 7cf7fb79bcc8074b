/*
 * How often each rule matched. swim-extract writes this in a page's META, and swim adds it up.
 * A rule's number is its place among the options from --on to --detail.
 */
#ifndef SWIM_MATCHES_H
#define SWIM_MATCHES_H

#include "base/options.h"

typedef struct {
	const Given *rule;
	int64_t pages; /* on which it was tried */
	int64_t count;
} RuleMatches;

typedef struct {
	ARRAY(RuleMatches) rules;
	char hash[8];  /* of the rules, so that pages extracted by others are not counted */
	int64_t pages; /* that matches_add has counted */
} Matches;

static inline bool option_is_rule(OptionId id)
{
	return id >= OPT_ON && id <= OPT_DETAIL;
}

/* It points into the options. The caller frees `rules.at`. */
Matches matches_new(const Options *options);
/* Appends one page's counts to `meta` if there are rules, and sets them back to 0. */
void matches_write(Matches *matches, Buf *meta);
/* Adds the counts in a page's META. */
void matches_add(Matches *matches, Str meta);

#endif
