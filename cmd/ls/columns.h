/* The columns that swim-ls -o can print. */
#ifndef SWIM_COLUMNS_H
#define SWIM_COLUMNS_H

#include "common/listing.h"
#include "text/text.h"

typedef struct {
	ARRAY(unsigned) chosen;
	PageText text;
	Buf scratch;
} Columns;

/* Reads names that commas separate, or dies. */
Columns columns_read(Str list);
/* Appends the row's line to the listing's output. */
void columns_print(Columns *columns, Listing *listing, const Row *row);
void columns_free(Columns *columns);

#endif
