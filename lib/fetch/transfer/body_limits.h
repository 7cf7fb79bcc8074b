/* Which bodies are downloaded, and up to what size: --type, --max-size and their exceptions. */
#ifndef SWIM_BODY_LIMITS_H
#define SWIM_BODY_LIMITS_H

#include "fetch/transfer/outgoing.h"

typedef enum {
	NEED_NOTHING,
	NEED_LINKS, /* --type leaves it out, but without its links the crawl would end here */
	NEED_BODY,
} BodyNeed;

BodyNeed body_need(const Client *client, Purpose purpose, int status, Str type);
/* The largest body that stays in the page. */
size_t body_size_limit(const Client *client, const Request *request);
/* Whether a body that starts like a sitemap may be as large as one. */
bool body_may_be_sitemap(const Client *client, const Request *request, Str type);

/* Whether --large-files applies. */
static inline bool body_may_be_large_file(Purpose purpose)
{
	return purpose != FOR_MEMORY && purpose != FOR_STATUS && purpose != FOR_ROBOTS;
}

#endif
