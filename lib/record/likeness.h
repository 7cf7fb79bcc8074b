/* What shows that two pages are alike, though their bodies differ. The database stores it. */
#ifndef SWIM_LIKENESS_H
#define SWIM_LIKENESS_H

#include "base/str.h"

/* A hash of the page's title, with this bit set; or else of its first words, without it. */
enum { HAS_TITLE = 1 };
int64_t likeness_of(Str type, Str body);

#endif
