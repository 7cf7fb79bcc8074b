/* What query.c and page.c share. */
#ifndef SWIM_CURSOR_H
#define SWIM_CURSOR_H

#include "state/store/store.h"
#include "state/read/rows.h"

struct Rows {
	State *state;
	int64_t run;
	Str states, statuses;
	Pattern match;
	Millis before;
	bool unprocessed, by_page;
	bool reading;        /* in a transaction */
	sqlite3_stmt *query; /* of `row` */
	bool scanning;       /* that query goes on to the next row */
	int64_t last, scanned;
	Row row;
	Url url;
	Codec codec;
	Buf text, meta, pages[2];
};

#endif
