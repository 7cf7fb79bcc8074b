/* The numbers by which the model judges a block. After a change, run `make train-text`. */
#ifndef SWIM_FEATURES_H
#define SWIM_FEATURES_H

#include "text/main/blocks.h"

enum { FEATURE_COUNT = 105 };

typedef struct Survey Survey;

/* Sums up the blocks' present beliefs over the page. Later changes to them do not affect it. */
Survey *survey_new(const Blocks *blocks);
void survey_free(Survey *survey);

/* Describes a block: itself, its neighbours, the elements around it and its place in the page. */
void features_of_block(const Survey *survey, size_t index, float features[FEATURE_COUNT]);

#endif
