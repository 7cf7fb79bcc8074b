/* swim-ls --patterns: URLs grouped by their shape. */
#ifndef SWIM_PATTERNS_H
#define SWIM_PATTERNS_H

#include "common/listing.h"

/*
 * Prints a line for each shape of the selected URLs, the commonest first: a count, a regex and an
 * example. Each URL matches one of the regexes alone. Returns the number of lines.
 */
int64_t patterns_print(Listing *listing);

#endif
