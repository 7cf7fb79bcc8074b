/* Between the browser's cookies and the lines of a Netscape cookie file. */
#ifndef SWIM_COOKIE_LINES_H
#define SWIM_COOKIE_LINES_H

#include "base/map.h"
#include "render/devtools.h"
#include "url/url.h"

/* Replaces `key` with what a cookie is known by, and returns it. */
Str cookie_key(Buf *key, Str domain, Str name);
/*
 * Gives a browser context the cookies that a page can use: those of `url`'s site, and those whose
 * keys are in `cross_site`. The lines cannot tell which have SameSite=None.
 */
void cookie_lines_give(DevTools *devtools, const char *context, Str lines, const Url *url,
		       const Map *cross_site);
/* Appends a list of cookies, as DevTools and Playwright write it. False if there is no list. */
bool cookie_lines_read(Buf *lines, yajl_val list);
/* Appends the lines that turn `before` into `after`. A removed cookie is written as expired. */
void cookie_lines_compare(Buf *changes, Str before, Str after);

#endif
