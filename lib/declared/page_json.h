/* JSON as pages hold it, with the faults that their templates make. */
#ifndef SWIM_PAGE_JSON_H
#define SWIM_PAGE_JSON_H

#include "base/buf.h"

/*
 * Replaces `out` with the text as JSON on one line, or fails if it is not JSON. An object or a list
 * may have comments, marks of CDATA, a last comma, a last semicolon, and escapes that JSON lacks.
 */
bool json_from_page(Buf *out, Str text);

#endif
