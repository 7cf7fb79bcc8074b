/* Reading swim-mark's input on a thread of its own, so that parsing and packing overlap commits. */
#ifndef SWIM_INTAKE_H
#define SWIM_INTAKE_H

#include "base/clock.h"
#include "marker/gather.h"

typedef struct Intake Intake;

/* `pack` says whether to compress bodies, with that dictionary. Returns NULL on failure. */
Intake *intake_start(int fd, bool pack, Dictionary *dictionary);
/*
 * Waits for a group, and then up to `linger` for more, and moves them to the empty `batch`.
 * Returns false once the input has ended and all is taken.
 */
bool intake_take(Intake *intake, Batch *batch, Millis linger, bool pack);
/* After that: frees the intake, and returns how many faults it has reported. */
int64_t intake_finish(Intake *intake);

#endif
