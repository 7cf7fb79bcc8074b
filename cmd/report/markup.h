/* Writing text from pages into the report, where it must stay text. */
#ifndef SWIM_MARKUP_H
#define SWIM_MARKUP_H

#include "base/buf.h"

/* Escapes it for an element or a quoted attribute. After `most` characters it is cut short. */
void markup_text(Buf *out, Str text, size_t most);
/* A link to an http or https URL, which is shown without `origin` if it has that one. */
void markup_link(Buf *out, Str url, Str origin);
/* "12,345" */
void markup_number(Buf *out, int64_t number);
/* "1 page" or "12,345 pages" */
void markup_count(Buf *out, int64_t number, const char *noun);

#endif
