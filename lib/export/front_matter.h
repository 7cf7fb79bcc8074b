/* The fields at the top of a Markdown file, in YAML. */
#ifndef SWIM_FRONT_MATTER_H
#define SWIM_FRONT_MATTER_H

#include "base/buf.h"

/* Appends a field's line. */
void front_matter_add(Buf *out, const char *name, Str value);
/* Reads back such a field of a file, into `out` and with spaces for what is not printable. */
Str front_matter_get(Str file, const char *name, Buf *out);

#endif
