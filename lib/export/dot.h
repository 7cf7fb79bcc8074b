/* The link graph, in Graphviz's DOT language. */
#ifndef SWIM_DOT_H
#define SWIM_DOT_H

#include "base/buf.h"

void dot_begin(Buf *out);
void dot_add_page(Buf *out, Str url);
void dot_add_link(Buf *out, Str source, Str target, Str rel);
void dot_end(Buf *out);

#endif
