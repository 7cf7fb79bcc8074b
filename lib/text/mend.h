/* The model judges blocks one by one, which can leave holes that no reader would accept. */
#ifndef SWIM_MEND_H
#define SWIM_MEND_H

#include "text/blocks.h"

/* Keeps the rest of a table or list that is mostly kept, and the headings and code of kept text. */
void mend_holes(Blocks *blocks);

#endif
