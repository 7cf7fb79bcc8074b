/* What swim-check is to check: a live site, or a folder with the address that it stands at. */
#ifndef SWIM_CHECK_SITE_H
#define SWIM_CHECK_SITE_H

#include "base/options.h"
#include "fetch/transfer/local_site.h"

/* Where a folder stands without --base. No such host can exist (RFC 6761, 6.4). */
#define NO_BASE "https://site.invalid"

typedef struct {
	const char *folder; /* as it was typed; NULL for a live site */
	LocalSites local;   /* has the folder, if there is one */
	Buf seeds;          /* a link record for each of its HTML and CSS files */
	int64_t pages;      /* its HTML files */
	int64_t unreadable; /* its subfolders that could not be listed */
} Site;

/* Reads the operands and lists the folder, or dies. */
Site site_open(const Options *options);
void site_free(Site *site);
/* Replaces `out` with the name of the file that a page came from, or else with its URL. */
Str site_file(const Site *site, Str page, Buf *out);
/* Replaces `body` with the file that a page came from. Fails for any other page. */
bool site_read(const void *context, Str page, Buf *body);

#endif
