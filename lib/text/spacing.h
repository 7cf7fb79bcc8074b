/* White space as a browser shows it. */
#ifndef SWIM_SPACING_H
#define SWIM_SPACING_H

#include "base/buf.h"

/* Appends `text` with one space for each run of white space, and none at the start of a line. */
void text_collapse(Buf *out, Str text);
/* Removes white space from the end. */
void text_trim(Buf *out);

#endif
