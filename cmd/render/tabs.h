/* Gives each page a tab of the browser, and prints its record when the tab is done. */
#ifndef SWIM_TABS_H
#define SWIM_TABS_H

#include "render/browser.h"
#include "render/relay.h"

typedef struct TabSlot TabSlot;

/* Set `settings.options` and the relay's capturer, and before the first step `out` and the relay's
 * fetcher. Zero the rest. */
typedef struct {
	TabSettings settings;
	Buf *out;
	Browser browser;
	Relay relay;
	TabSlot *slots;
	size_t count;
	ARRAY(RenderJob *) waiting; /* for a tab, the oldest first */
	size_t left;                /* bare URLs that were dropped by tabs_hand_back */
	bool warned_of_secret;
} Tabs;

/* Starts the browser. Whether or not it succeeds, the caller calls tabs_close. */
bool tabs_open(Tabs *tabs);
void tabs_close(Tabs *tabs);

/* Takes over a job, and prints its record in the end. */
void tabs_add(Tabs *tabs, RenderJob *job);
/* Hands back the jobs that wait for a tab. */
void tabs_hand_back(Tabs *tabs);
/* Does all that can be done without waiting. Fails if a browser that died cannot be replaced. */
bool tabs_step(Tabs *tabs);
/* When the next step is due, by clock_steady; INT64_MAX if no tab has a page. */
Millis tabs_due(const Tabs *tabs);

#endif
