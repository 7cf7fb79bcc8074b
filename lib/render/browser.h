/* A headless Chromium that has no network and no secrets, and dies with this process. */
#ifndef SWIM_BROWSER_H
#define SWIM_BROWSER_H

#include "base/options.h"
#include "render/devtools.h"
#include "render/profile.h"

#include <sys/types.h>

/* Not running when zeroed. */
typedef struct {
	pid_t pid;
	int lifeline; /* closing it kills the browser */
	Profile profile;
	DevTools devtools;
} Browser;

/* Starts the browser, and waits until it answers. On failure there is nothing to stop. */
bool browser_start(Browser *browser, const Options *options);
/* Kills it, if it runs, and removes its folder. */
void browser_stop(Browser *browser);

#endif
