/* What lies over a page until it is dismissed, or waits to: notices of cookies, and dialogs. */
#ifndef SWIM_OVERLAYS_H
#define SWIM_OVERLAYS_H

#include "html/dom.h"

/* Hides those outside the page's main element or article, unless they are all of its text. */
void overlays_hide(Dom *dom);

#endif
