/* A headless Chromium that has no network and no secrets, and dies with this process. */
#ifndef SWIM_BROWSER_H
#define SWIM_BROWSER_H

#include "base/child.h"
#include "base/options.h"
#include "base/temporary.h"
#include "render/devtools.h"

/* Not running when zeroed. */
typedef struct {
	Child child;
	TemporaryFolder profile; /* all that the browser writes */
	DevTools devtools;
} Browser;

/* Starts the browser, and waits until it answers. On failure there is nothing to stop. */
bool browser_start(Browser *browser, const Options *options);
/* Kills it, if it runs, and removes its folder. */
void browser_stop(Browser *browser);

#endif
