/* Storing what a fetcher has learned of a host: its pace, its failures and its robots.txt. */
#ifndef SWIM_HOSTS_H
#define SWIM_HOSTS_H

#include "record/record.h"
#include "state/transaction.h"

/* Fails for a host record whose origin is not a URL. */
bool host_store(State *state, const Record *record);

#endif
