/* swim-learn --repair: learning a run's broken rules again, from what they gave when they worked.
 */
#ifndef SWIM_REPAIR_H
#define SWIM_REPAIR_H

#include "base/options.h"

/*
 * Adds the rules of `job` to `repaired`, with the broken ones replaced, and reports what it did.
 * Returns false if one is still broken. `given` names the database and the run.
 */
bool repair_rules(const Options *given, const Options *job, Options *repaired);

#endif
