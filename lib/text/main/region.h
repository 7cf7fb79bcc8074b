/* Chooses where the content is, by the beliefs of its blocks, and keeps all that is there. */
#ifndef SWIM_REGION_H
#define SWIM_REGION_H

#include "text/main/blocks.h"

/* Sets each block's `kept`, and returns the element that is the region. There must be a block. */
uint32_t region_keep(Blocks *blocks);

#endif
