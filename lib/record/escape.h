/* The escapes of swim-records(5), which keep any bytes on one line of plain UTF-8. */
#ifndef SWIM_ESCAPE_H
#define SWIM_ESCAPE_H

#include "base/buf.h"

/* Append `value` escaped, or `field` with its escapes undone. Neither gives `-` a meaning. */
void escape(Buf *out, Str value);
void unescape(Buf *out, Str field);

#endif
