/* Whether a pass has lost more than --max-loss of what the last good one had. */
#ifndef SWIM_LOSS_H
#define SWIM_LOSS_H

#include "state/transaction.h"

/* If it has, appends the figures and the commonest causes. */
void loss_describe(State *state, const Run *run, Buf *out);
/* Appends a sentence if any one of several sites has. It makes its own transaction. */
bool loss_describe_sites(State *state, Buf *out);

#endif
