/* Between the browser's cookies and the lines of a Netscape cookie file. */
#ifndef SWIM_COOKIE_LINES_H
#define SWIM_COOKIE_LINES_H

#include "render/devtools.h"
#include "url/url.h"

/* Gives a browser context the cookies of `url`'s site. A page can use no others. */
void cookie_lines_give(DevTools *devtools, const char *context, Str lines, const Url *url);
/* Appends a list of cookies, as DevTools and Playwright write it. False if there is no list. */
bool cookie_lines_read(Buf *lines, yajl_val list);
/* Appends the lines that turn `before` into `after`. A removed cookie is written as expired. */
void cookie_lines_compare(Buf *changes, Str before, Str after);

#endif
