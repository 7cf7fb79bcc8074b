/* Which bodies are downloaded, and up to what size: --type, --max-size and their exceptions. */
#ifndef SWIM_WANTED_H
#define SWIM_WANTED_H

#include "fetch/transfer/outgoing.h"

typedef enum {
	NEED_NOTHING,
	NEED_LINKS, /* --type leaves it out, but without its links the crawl would end here */
	NEED_BODY,
} BodyNeed;

BodyNeed wanted_body(const Client *client, Want want, int status, Str type);
/* The largest body that stays in the page. */
size_t wanted_size(const Client *client, const Request *request);
/* Whether a body that starts like a sitemap may be as large as one. */
bool wants_sitemap_size(const Client *client, const Request *request, Str type);

/* Whether --large-files applies. */
static inline bool wants_large_file(Want want)
{
	return want != WANT_ANY && want != WANT_STATUS && want != WANT_ROBOTS;
}

#endif
