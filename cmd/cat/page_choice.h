/* Which pages of an archive the command line selects: by URL, --match, --status and --type. */
#ifndef SWIM_PAGE_CHOICE_H
#define SWIM_PAGE_CHOICE_H

#include "base/map.h"
#include "base/options.h"
#include "base/pattern.h"
#include "url/url.h"

typedef struct {
	const Options *options;
	Pattern match;
	Map urls; /* that were named, by the key that all their spellings share */
	Url url;
	Buf key;
} PageChoice;

/* These die on wrong usage. */
void page_choice_start(PageChoice *choice, const Options *options);
void page_choice_add_url(PageChoice *choice, const char *url);
bool page_choice_takes(PageChoice *choice, Str url, int status, Str type);
/* Reports each named URL that was not met, and frees the choice. Returns whether all were. */
bool page_choice_finish(PageChoice *choice);

#endif
