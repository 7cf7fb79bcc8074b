/* robots.txt by RFC 9309, with its Crawl-delay and Sitemap lines. */
#ifndef SWIM_ROBOTS_H
#define SWIM_ROBOTS_H

#include "base/clock.h"

/* Text of this length or more is taken as cut there, and a line that the cut breaks is dropped. */
enum { ROBOTS_LIMIT = 512 << 10 };

typedef struct Robots Robots;

/* The product token of a User-Agent. It points into that. */
Str robots_token(const char *user_agent);
/* Keeps what applies to the product token `agent`. Any text parses; free it with robots_free. */
Robots *robots_parse(Str text, Str agent);
/* `target` is a path and query. */
bool robots_allow(const Robots *robots, Str target);
/* The longest Crawl-delay that applies, however long, or 0. */
Millis robots_delay(const Robots *robots);
size_t robots_sitemap_count(const Robots *robots);
/* As written, so it may be relative or no URL at all. It lasts as long as `robots`. */
Str robots_sitemap(const Robots *robots, size_t i);
/* Accepts NULL. */
void robots_free(Robots *robots);

#endif
