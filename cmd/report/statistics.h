/* Counts a run's responses for the charts, and keeps the slowest and the largest. */
#ifndef SWIM_STATISTICS_H
#define SWIM_STATISTICS_H

#include "query/rows.h"
#include "report/audit.h"

typedef struct Statistics Statistics;

Statistics *statistics_new(void);
/* `page` is zeroed if the row has none. */
void statistics_add(Statistics *statistics, const Row *row, const StoredPage *page);
/* Gives the audit its charts and those two lists, and frees the statistics. */
void statistics_finish(Statistics *statistics, Rows *rows, Audit *audit);

#endif
