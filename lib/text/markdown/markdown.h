/* A page as CommonMark, with the tables of GitHub's dialect. */
#ifndef SWIM_MARKDOWN_H
#define SWIM_MARKDOWN_H

#include "html/dom.h"
#include "url/url.h"

/*
 * Writes what is not hidden to an empty `out`. Links are resolved as by url_parse. If `base` is
 * NULL, relative ones stay as they are.
 */
void markdown_write(Buf *out, Dom *dom, const Url *base, Str charset);

#endif
