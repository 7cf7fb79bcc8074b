/* swim --try: the rules or the command on a few pages, with no crawl. */
#ifndef SWIM_TRIAL_H
#define SWIM_TRIAL_H

#include "base/options.h"

/* Tries `options` on the URLs among `given`, and returns the exit status. */
int trial_run(const Options *given, const Options *options);

#endif
