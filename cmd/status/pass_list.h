/* --passes: a line for each pass of a run. */
#ifndef SWIM_PASS_LIST_H
#define SWIM_PASS_LIST_H

#include "state/state.h"

void pass_list_print(State *state, bool as_json);

#endif
