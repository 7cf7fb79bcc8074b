/* The report's charts of a run's passes. */
#ifndef SWIM_PASS_CHART_H
#define SWIM_PASS_CHART_H

#include "query/passes.h"

/* Writes a section, unless there is only one pass. */
void pass_chart_write(Buf *out, const Passes *passes);

#endif
