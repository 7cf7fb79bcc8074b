/* Blocks of code as highlighters write them: with line numbers, buttons and a div for each line. */
#ifndef SWIM_SOURCE_CODE_H
#define SWIM_SOURCE_CODE_H

#include "html/dom.h"

/* If an element holds code as a div for each line, or the source of a diagram, makes it a <pre>. */
void code_recognise(Dom *dom, uint32_t index);
/* Hides what is no part of the code, within a <pre> and in the table cell before it. */
void code_hide_decoration(Dom *dom, uint32_t pre);
/* The language that a <pre>, its <code> or its wrappers name. It is safe to write after a fence. */
Str code_language(const Dom *dom, uint32_t pre);

#endif
