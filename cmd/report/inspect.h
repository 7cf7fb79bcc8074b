/* Goes through a run, and finds what is wrong with its site. */
#ifndef SWIM_INSPECT_H
#define SWIM_INSPECT_H

#include "common/listing.h"
#include "report/audit.h"

/* Fills an empty audit, or dies. It shows its progress on a terminal. */
void inspect_run(Audit *audit, Listing *listing);

#endif
