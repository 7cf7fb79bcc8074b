/* Runs swim on the site, with the options that a link check needs. */
#ifndef SWIM_CRAWL_SITE_H
#define SWIM_CRAWL_SITE_H

#include "check/site.h"
#include "link_check/allowances.h"

/* Makes one pass, and returns swim's exit status. `kept` says that the database outlasts it. */
int crawl_site(const Site *site, const Options *given, const Allowances *allowances, bool kept);

#endif
