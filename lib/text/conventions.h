/* What pages show by style sheets and scripts, and a reader of their text must be told otherwise.
 */
#ifndef SWIM_CONVENTIONS_H
#define SWIM_CONVENTIONS_H

#include "html/dom.h"

/*
 * Recognises formulas, blocks of code, diffs and icons. Hides line numbers, copy buttons and the
 * marks that link to headings. Puts a space between tabs, buttons and labels that touch.
 */
void conventions_apply(Dom *dom);

/* Whether an element sets a note or a warning apart from the text around it. */
bool is_note(const Dom *dom, uint32_t node);

#endif
