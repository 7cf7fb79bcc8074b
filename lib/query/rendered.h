/* What a listing needs to know before its header, if rendered pages have a column. */
#ifndef SWIM_RENDERED_H
#define SWIM_RENDERED_H

#include "query/rows.h"

/* Whether any page of the run came from swim-render. */
bool rows_have_rendered(Rows *rows);

#endif
