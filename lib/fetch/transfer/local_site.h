/* --local: answers URLs from the files of a folder, as a static host would. */
#ifndef SWIM_LOCAL_SITE_H
#define SWIM_LOCAL_SITE_H

#include "base/options.h"
#include "fetch/transfer/local_rules.h"

typedef struct {
	Url prefix;      /* ends in a slash */
	Buf key;         /* the prefix as URLs are compared with it */
	char *folder;    /* absolute, and without symbolic links */
	bool exact;      /* a URL needs its file's .html */
	bool repository; /* it is answered as GitHub shows it, and not as a host serves it */
	HostRules rules;
} LocalSite;

/* Empty when zeroed. */
typedef ARRAY(LocalSite) LocalSites;

/* Fails unless `prefix` is a URL and `folder` is a folder. Reads --exact and --repository. */
bool local_sites_add(LocalSites *sites, Str prefix, Str folder, const Options *options);
void local_sites_free(LocalSites *sites);
/* Whether some prefix has the URL's origin, be the URL under it or not. */
bool local_sites_share_origin(const LocalSites *sites, const Url *url);
/*
 * The site with the longest prefix that the URL is under, or NULL. As for a crawl's scope, http and
 * https count as one, and so do a host and its www. twin.
 */
const LocalSite *local_site_of(const LocalSites *sites, const Url *url);

/*
 * The status with which the URL's site answers it. After 200, `found` is the name of a plain file,
 * relative to the folder, or in a repository that of a folder. After 3xx it is where to go.
 */
int local_site_find(const LocalSite *site, const Url *url, Buf *found);
/* Whether a URL's path, from the site's top on, leads to a file without any rule. Gives its name.
 */
bool local_site_has(const LocalSite *site, Str path, Buf *name);
/* Opens a file that those have named. Returns -1 and sets errno if it cannot. */
int local_site_open(const LocalSite *site, Str name);
/* Replaces `out` with all of such a file, or fails and sets errno. `name` may be in `out`. */
bool local_site_read(const LocalSite *site, Str name, Buf *out);
/* Whether a path exists and, with its symbolic links followed, is in the absolute folder. */
bool folder_holds(const char *folder, const char *path);

#endif
