/* Works out where a folder is published, from URLs that end in the names of its files. */
#ifndef SWIM_CHECK_ADDRESS_H
#define SWIM_CHECK_ADDRESS_H

#include "base/child.h"
#include "fetch/transfer/local_site.h"

typedef struct {
	char *address;
	int64_t votes;
	bool proven; /* by a URL other than its home page's, which would fit any address */
} Candidate;

/* Empty when zeroed. */
typedef struct {
	ARRAY(Candidate) candidates;
	int64_t urls; /* that have been looked at */
} Poll;

/* Votes for the shortest start of the URL after which it names a file. Only so many URLs count. */
void poll_add(Poll *poll, const LocalSite *site, Str url);
/* Gives the proven address that has the most votes, and returns those. Frees the poll. */
int64_t poll_end(Poll *poll, Url *address);

/* Polls the canonical links of some of the `files`, and the sitemap. False if they do not say. */
bool address_of_folder(const LocalSite *site, const Words *files, Url *address);
/* Appends a file's name as the path of a URL. */
void address_add_name(Buf *url, Str name);

#endif
