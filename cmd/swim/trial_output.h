/* What swim --try prints. */
#ifndef SWIM_TRIAL_OUTPUT_H
#define SWIM_TRIAL_OUTPUT_H

#include "base/options.h"

/* Prints the links and items among extracted records. Returns whether every page was extracted. */
bool trial_output_print(Str records, const Options *options);

#endif
