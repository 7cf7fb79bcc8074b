/* Makes the requests of pages through the fetcher. Each script and style sheet is fetched once. */
#ifndef SWIM_RELAY_H
#define SWIM_RELAY_H

#include "fetch/fetcher.h"
#include "render/cache.h"
#include "render/render_job.h"

typedef struct Load Load;

/* Set the first three and zero the rest. */
typedef struct {
	Fetcher *fetcher;
	Capturer *capturer;
	Patterns blocked;
	ARRAY(Load *) loads; /* that the fetcher has not yet answered */
	Map shared;          /* those of them that are for the cache, by their key there */
	Cache cache;
	Map warned; /* origins whose robots.txt has been reported */
} Relay;

/* Every job must have been forgotten. */
void relay_free(Relay *relay);

/* Whether --capture keeps the response to this request of the job. */
bool relay_captures(Relay *relay, const RenderJob *job, const Url *url);
/* Answers the request in the job's tab, now or later. Writes in the job's log. */
void relay_request(Relay *relay, RenderJob *job, const BrowserRequest *asked);
/* For a job whose time is up. Refuses its open scripts and styles, and may fail it. */
void relay_give_up(Relay *relay, RenderJob *job);
/* Drops the job's open requests, without answering them. */
void relay_forget(Relay *relay, const RenderJob *job);

#endif
