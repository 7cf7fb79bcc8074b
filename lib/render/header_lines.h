/* Choosing among headers. `names` is a list with spaces between, and case is ignored. */
#ifndef SWIM_HEADER_LINES_H
#define SWIM_HEADER_LINES_H

#include "base/buf.h"

bool header_is_among(Str names, Str name);
/* Appends each well-formed line that has none of these names, with `end` after it. */
void header_lines_copy(Buf *out, Str lines, Str names, char end);

#endif
