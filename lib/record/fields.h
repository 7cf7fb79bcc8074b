/* Taking JSON apart, without changing how its numbers and strings are spelled. */
#ifndef SWIM_FIELDS_H
#define SWIM_FIELDS_H

#include "base/buf.h"

/* Both are valid only during the call. */
typedef void FieldVisitor(void *context, Str name, Str value);

/* Visits an item's fields. A string comes decoded, null empty, and any other value as JSON. */
void fields_visit(Str json, FieldVisitor *visit, void *context);
/*
 * Visits the members of a valid object, or with empty names those of a list. Each value is its
 * JSON as written, and points into `json`.
 */
void fields_visit_json(Str json, FieldVisitor *visit, void *context);

/* Appends JSON without the white space between tokens, and with control characters escaped. */
void json_compact(Buf *out, Str json);
/*
 * At half a surrogate pair, yajl loses the next character. This makes each half \ufffd, in `copy`,
 * which must be empty. It returns that, or `json` if it has no such half.
 */
Str json_mend_surrogates(Str json, Buf *copy);

#endif
