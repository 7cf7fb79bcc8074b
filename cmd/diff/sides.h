/* The runs and passes that a command line compares. */
#ifndef SWIM_SIDES_H
#define SWIM_SIDES_H

#include "diff/compare.h"

typedef struct {
	Listing first, second;
	bool apart;    /* `first` is open. Otherwise each row of `second` has both its versions. */
	bool finished; /* so a page that `second` lacks is gone */
} Sides;

/* Dies if they cannot be compared. The caller finishes the listings. */
void sides_open(Sides *sides, Options *options, Comparison by);

#endif
