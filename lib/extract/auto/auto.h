/* --auto: the items of a page that need no selector. */
#ifndef SWIM_AUTO_H
#define SWIM_AUTO_H

#include "declared/facts.h"
#include "extract/page.h"

/* Fails unless it is product, article, or spelled as a type of schema.org is. */
bool auto_kind_check(Str kind);
/* Appends each item of that kind as a JSON object on a line. */
void auto_read(Buf *out, Str kind, Page *page, const Facts *facts);

#endif
