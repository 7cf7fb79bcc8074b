/* The findings that come from what pages hold, such as titles, descriptions and canonicals. */
#ifndef SWIM_PAGE_CHECKS_H
#define SWIM_PAGE_CHECKS_H

#include "common/listing.h"
#include "link_check/link_map.h"
#include "report/audit.h"

typedef struct PageChecks PageChecks;

PageChecks *page_checks_new(Audit *audit, Listing *listing);
/* Checks a page of the site. `target` is its place in the map. The row goes stale. */
void page_checks_add(PageChecks *checks, const Row *row, const StoredPage *page, Target *target);
/* Checks what pages say of each other, once the map is finished. Frees the checks. */
void page_checks_finish(PageChecks *checks, const LinkMap *map);

#endif
