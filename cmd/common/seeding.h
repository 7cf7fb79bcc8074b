/* Seeding from a command line, as swim and swim-seed do it. */
#ifndef SWIM_SEEDING_H
#define SWIM_SEEDING_H

#include "frontier/seed.h"

/* Seeds each operand, and the lines of stdin for a `-`. Dies if the database or the input fails. */
SeedCounts seed_operands(State *state, const Options *options);

#endif
