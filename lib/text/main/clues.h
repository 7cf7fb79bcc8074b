/*
 * The words that hint at what a block is: the names of the elements around it, the words of their
 * classes, and the words that it starts with. The model has a weight for those that tell most.
 */
#ifndef SWIM_CLUES_H
#define SWIM_CLUES_H

#include "text/main/blocks.h"

/* A clue is in lower case, after a mark of its kind: "<nav", ".footer" or "=subscribe". */
typedef void ClueVisitor(void *context, Str clue);

/* An element that holds nearly all of the page has no clues: they would tell no blocks apart. */
void clues_of_element(const Blocks *blocks, uint32_t index, ClueVisitor *visit, void *context);
void clues_of_text(const Blocks *blocks, const Block *block, ClueVisitor *visit, void *context);

#endif
