/* Host records, which carry what the fetcher knows of an origin to the next process. */
#ifndef SWIM_HOST_RECORDS_H
#define SWIM_HOST_RECORDS_H

#include "fetch/queue/host.h"

/* Takes in a host record. With no `agent`, its robots.txt is left out. */
void host_record_read(Origin *origin, const Record *record, Str agent, Micros now);
/* Appends a host record if anything has changed. `robots` is a robots.txt just taken, or NULL. */
void host_record_print(Origin *origin, const Str *robots, Micros now, Buf *out);

#endif
