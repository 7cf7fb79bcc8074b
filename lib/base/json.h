/* Writing JSON. SQLite does the reading. */
#ifndef SWIM_JSON_H
#define SWIM_JSON_H

#include "base/buf.h"

/* Appends a quoted string. A byte that is not UTF-8 becomes U+FFFD. */
void json_add_string(Buf *out, Str text);

#endif
