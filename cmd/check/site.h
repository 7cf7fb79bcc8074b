/* What one crawl of swim-check covers: a live site, a built one, or a repository's Markdown. */
#ifndef SWIM_CHECK_SITE_H
#define SWIM_CHECK_SITE_H

#include "base/child.h"
#include "fetch/transfer/local_site.h"
#include "link_check/link_map.h"

/* A repository's files stand as deep as on GitHub, so that a link above its top is no file of it.
 */
#define PROJECT_PAGE NO_HOST "/owner/repository"
#define REPOSITORY_TOP PROJECT_PAGE "/blob/branch"

typedef struct {
	/* The operands give these. */
	char *folder;  /* absolute; NULL for a live site */
	char *typed;   /* the folder as it was typed; NULL if only some of its files are checked */
	bool markdown; /* the folder is the top of a repository */
	Words files;   /* to check, by their names within the folder */
	Map named;     /* without `typed`: how each of those was typed */
	int64_t pages; /* how many are not style sheets */

	LocalSites local; /* the first has the address of the files */
	bool guessed;     /* the folder itself gave that */
	Str hidden;       /* the start of its URLs, where they are shown as paths */
} Site;

/* Gives a folder its address, or dies. */
void site_open(Site *site, const Options *options);
void site_free(Site *site);
/* Appends a link record for each URL at which a folder's crawl starts. */
void site_add_seeds(const Site *site, const Options *options, Buf *seeds);

/* Replaces `name` with that of the file, within the folder, that has this URL. */
bool site_find(const Site *site, Str url, Buf *name);
/* Replaces `out` with the path of such a file, as the user would type it. */
Str site_path(const Site *site, Str name, Buf *out);

static inline Str site_address(const Site *site)
{
	return url_text(&site->local.at->prefix);
}

#endif
