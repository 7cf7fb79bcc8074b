/* Writes JSON strings and validates JSON. To read JSON, use SQLite's functions. */
#ifndef SWIM_JSON_H
#define SWIM_JSON_H

#include "base/buf.h"

/* Appends a quoted string. A byte that is not UTF-8 becomes U+FFFD. */
void json_add_string(Buf *out, Str text);
/* Whether `text` is one JSON value (RFC 8259) that SQLite can read. If not, failure() says why. */
bool json_check(Str text);

#endif
