/*
 * Which runs need a file of --large-files. Several databases may share the folder, so each run
 * leaves an empty folder there: .claims/NAME/TOKEN.
 */
#ifndef SWIM_CLAIMS_H
#define SWIM_CLAIMS_H

#include "base/str.h"

/* It does nothing if the file is not on this machine. */
void claim_add(Str path, const char *token);
/* Withdraws the run's claim, and returns whether no other is left. */
bool claim_withdraw(Str path, const char *token);

#endif
