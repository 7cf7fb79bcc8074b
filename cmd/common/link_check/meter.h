/* One line on a terminal that shows how far a long job has come. */
#ifndef SWIM_METER_H
#define SWIM_METER_H

#include "base/clock.h"

typedef struct {
	bool on, shown;
	Millis due;
} Meter;

/* It shows nothing unless stderr is a terminal, and nothing for a job that is soon over. */
Meter meter_start(void);
void meter_show(Meter *meter, const char *job, size_t done, size_t total);
void meter_clear(Meter *meter);

#endif
