/* A page as CommonMark, with the tables of GitHub's dialect. */
#ifndef SWIM_MARKDOWN_H
#define SWIM_MARKDOWN_H

#include "html/dom.h"
#include "text/markdown/destination.h"

/* Writes what is not hidden to an empty `out`. `destinations` is newly set. */
void markdown_write(Buf *out, Dom *dom, Destinations destinations);

#endif
