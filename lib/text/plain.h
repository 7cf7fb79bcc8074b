/* An outline as plain text. */
#ifndef SWIM_PLAIN_H
#define SWIM_PLAIN_H

#include "text/outline.h"

/* Appends what is not hidden within a node. Each block takes a line of its own. */
void plain_write(Buf *out, const Outline *outline, uint32_t node);

#endif
