/*
 * How likely each block is to be main content. A block gets a first belief from its clues. Decision
 * trees then revise it, by what is believed of the blocks and elements around it. train.py learns
 * the weights and the trees.
 */
#ifndef SWIM_MODEL_H
#define SWIM_MODEL_H

#include "text/main/blocks.h"

void model_set_beliefs(Blocks *blocks);

#endif
