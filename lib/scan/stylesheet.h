/* Finds the URLs in a style sheet: the targets of url(), image-set() and @import. */
#ifndef SWIM_STYLESHEET_H
#define SWIM_STYLESHEET_H

#include "base/str.h"

/* `url` has its escapes undone. `spelling` is the piece of the sheet, within any quotes. */
typedef void SheetVisitor(void *context, Str url, Str spelling);

void stylesheet_urls(Str css, SheetVisitor *visit, void *context);

#endif
