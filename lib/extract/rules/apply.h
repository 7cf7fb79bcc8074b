/* Running the rules on a page. */
#ifndef SWIM_APPLY_H
#define SWIM_APPLY_H

#include "extract/page.h"
#include "extract/rules/rules.h"

/* Whether any rule is meant for this page. An empty `handler` stands for pages that name none. */
bool rules_cover(const Rules *rules, const Record *page, Str handler);
/* Adds what the rules find, and notes how often each matched. */
void rules_apply(Rules *rules, Page *page, Str handler);

#endif
