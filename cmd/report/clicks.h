/* Walks the site as a visitor could, and compares what that reaches with the sitemaps. */
#ifndef SWIM_CLICKS_H
#define SWIM_CLICKS_H

#include "link_check/link_map.h"
#include "report/audit.h"

/* Gives the audit its chart of clicks, and its findings about sitemaps. */
void clicks_count(Audit *audit, LinkMap *map, Rows *rows);

#endif
