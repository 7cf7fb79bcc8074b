/* Reading swim-mark's input on a thread of its own, so that parsing and packing overlap commits. */
#ifndef SWIM_INPUT_H
#define SWIM_INPUT_H

#include "base/clock.h"
#include "mark/gather.h"

typedef struct Input Input;

/* Packs bodies as `bodies` says, with that dictionary. Returns NULL on failure. */
Input *input_start(int fd, Bodies bodies, Dictionary *dictionary);
/*
 * Waits for a group, and then up to `linger` for more, and moves them to the empty `batch`.
 * Returns false once the input has ended and all is taken.
 */
bool input_take(Input *input, Batch *batch, Millis linger, Bodies bodies);
/* After that: frees the input, and returns how many faults it has reported. Also gives the status
 * of a filter that has said that it failed, or 0. */
int64_t input_finish(Input *input, int *filter_status);

#endif
