/* What responses say of an origin: its robots.txt, and whether it is alive. */
#ifndef SWIM_ORIGIN_H
#define SWIM_ORIGIN_H

#include "fetch/queue/host.h"

void origin_set_robots(Origin *origin, int status, Str text, Str agent, Micros expires);
/* Takes in the last response to a request for its robots.txt. Returns whether that is an answer. */
bool origin_learn_robots(Origin *origin, const Response *response, Str agent, Micros now);
/* Takes in the response to any other request. */
void origin_learn(Origin *origin, const Response *response, Micros now);
/* Counts the response to a job record with that META towards its tolerance. */
void origin_count(Origin *origin, const Response *response, Str meta);
/* Whether it has failed too often in a row, so that only swim-next's probes should ask it. */
bool origin_seems_down(const Origin *origin);
/* Forgets how it has failed, so that it is asked again at once. */
void origin_forget_failures(Origin *origin);
/* Sets the count of failures, unless it has lapsed. */
void origin_set_failures(Origin *origin, int64_t count, Micros failed, Micros now);
/* Whether its robots.txt has failed so often that the waits are now minutes. */
bool origin_waits_long(const Origin *origin);

#endif
