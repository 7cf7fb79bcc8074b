/* --local: answers URLs from the files of a folder, as a static host would. */
#ifndef SWIM_LOCAL_SITE_H
#define SWIM_LOCAL_SITE_H

#include "url/url.h"

typedef struct {
	Url prefix;   /* ends in a slash */
	Buf key;      /* the prefix as URLs are compared with it */
	char *folder; /* absolute, and without symbolic links */
} LocalSite;

/* Empty when zeroed. */
typedef ARRAY(LocalSite) LocalSites;

/* Fails unless `prefix` is a URL and `folder` is a folder. */
bool local_sites_add(LocalSites *sites, Str prefix, Str folder);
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
 * relative to the folder. After 301 it is the URL to go to. Otherwise the status is 403 or 404.
 */
int local_site_find(const LocalSite *site, const Url *url, Buf *found);
/* Opens a file that local_site_find has named. Returns -1 and sets errno if it cannot. */
int local_site_open(const LocalSite *site, Str name);
/* Whether a path exists and, with its symbolic links followed, is in the folder. */
bool local_site_holds(const LocalSite *site, const char *path);

#endif
