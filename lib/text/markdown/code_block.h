/* Markdown's fenced blocks of code. */
#ifndef SWIM_CODE_BLOCK_H
#define SWIM_CODE_BLOCK_H

#include "html/dom.h"

void code_block_add(Buf *out, Str code, Str language);
/* Appends the text of a <pre> or the like, unless it has none. */
void code_block_of_element(Buf *out, const Dom *dom, uint32_t pre);

#endif
