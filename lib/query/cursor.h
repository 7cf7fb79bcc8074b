/* What the files of lib/query share: where a listing has got to. */
#ifndef SWIM_CURSOR_H
#define SWIM_CURSOR_H

#include "query/row.h"
#include "state/transaction.h"

struct Rows {
	State *state;
	int64_t run;
	Str states, statuses;
	const Options *types; /* the selection, if it has --type */
	Pattern match;
	UrlAlias *alias; /* or NULL */
	const void *alias_context;
	Millis before;
	int64_t at;    /* the pass that is read, or 0 for the present one */
	int64_t since; /* the one that it is compared with, or 0 */
	bool unprocessed, by_page, previous;
	bool failed;         /* --match gave up */
	bool reading;        /* in a transaction */
	sqlite3_stmt *query; /* of `row` */
	bool scanning;       /* that query goes on to the next row */
	int64_t last, scanned;
	int64_t found; /* the request of `url` that was last looked up */
	Ids *reads;    /* where the requests that are read are noted, or NULL */
	Row row;
	Url url;
	Codec codec;
	Buf text, meta, reason, pages[2];
};

/* Gives a row that has just been read its pages of the chosen passes. */
void past_add_versions(struct Rows *rows, Row *row);

#endif
