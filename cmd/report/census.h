/* Counts a run's responses for the charts, and keeps the slowest and the largest. */
#ifndef SWIM_CENSUS_H
#define SWIM_CENSUS_H

#include "query/rows.h"
#include "report/audit.h"

typedef struct Census Census;

Census *census_new(void);
/* `page` is zeroed if the row has none. */
void census_add(Census *census, const Row *row, const StoredPage *page);
/* Gives the audit its charts and those two lists, and frees the census. */
void census_finish(Census *census, Rows *rows, Audit *audit);

#endif
