/* A bar chart, as inline SVG. */
#ifndef SWIM_CHART_H
#define SWIM_CHART_H

#include "report/audit.h"

/* Writes nothing if there are no bars. With `by_status`, a label's first digit sets its colour. */
void chart_write(Buf *out, const char *title, const Bars *bars, bool by_status);

#endif
