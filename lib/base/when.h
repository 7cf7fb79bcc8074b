/* A moment in the past, as people type it. */
#ifndef SWIM_WHEN_H
#define SWIM_WHEN_H

#include "base/clock.h"

/*
 * Reads an age such as 7d, a date, a time, or a date and a time. These are local unless a zone
 * follows. A date alone means the end of that day. Fails with a cause that does not repeat `text`.
 */
bool when_parse(Str text, Millis *when);

#endif
