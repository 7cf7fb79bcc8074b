/* A page as plain text. */
#ifndef SWIM_PLAIN_H
#define SWIM_PLAIN_H

#include "html/dom.h"

/* Appends `text` with one space for each run of white space, and none at the start of a line. */
void text_collapse(Buf *out, Str text);
/* Appends it as it is, but spells out the controls that a terminal would act on. */
void text_add_code(Buf *out, Str text);
/* Removes white space from the end. */
void text_trim(Buf *out);

/* Makes an element a text node. Its descendants stay in the array, hidden. */
DomNode *text_replace(Dom *dom, uint32_t element, Str text);

/* Appends what is not hidden within a node. Each block takes a line of its own. */
void plain_write(Buf *out, const Dom *dom, uint32_t node);

#endif
