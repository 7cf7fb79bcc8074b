/*
 * A tab of the browser, which renders one page at a time. It shares no process, cookie or storage
 * with another. Nothing here blocks: the owner passes on every message, and calls tab_tick.
 *
 * tab.c opens it and loads a page, requests.c takes the page's requests, settle.c decides when the
 * page is ready, and tab_state.c holds what those share.
 */
#ifndef SWIM_TAB_H
#define SWIM_TAB_H

#include "render/visit.h"

/* The tab may be given a page at once. It is freed with tab_close. */
Tab *tab_open(DevTools *devtools, const TabSettings *settings);
/* Ends whatever it is doing, and calls nothing back. */
void tab_close(Tab *tab);

/* Starts on a page. All that `visit` points to must last until its `on_end` is called. */
void tab_visit(Tab *tab, const Visit *visit);
/* Acts on a message from the browser, if it is this tab's. */
void tab_take(Tab *tab, yajl_val message);
/* Does what is due. Call it after taking messages or answering requests, and at tab_due. */
void tab_tick(Tab *tab);
/* By clock_steady; INT64_MAX if it has no page. */
Millis tab_due(const Tab *tab);

/* Whether it has no page, and can take another of the same origin. */
bool tab_is_reusable(const Tab *tab);

#endif
