/*
 * Notes on every record of the archives, in a temporary database. They tie each response to its
 * request, its later segments and its revisits, wherever in the files those stand.
 */
#ifndef SWIM_CATALOG_H
#define SWIM_CATALOG_H

#include "cat/warc_record.h"
#include "state/db.h"

typedef struct {
	Db db;
} Catalog;

/* What the page of a response says of its request. Its owner frees `meta`. */
typedef struct {
	Buf meta;         /* the method, data and type of a POST */
	bool unsupported; /* swim makes no such request: a HEAD, for example */
} ArchivedRequest;

void catalog_open(Catalog *catalog);
/* Notes a record. `request` is read only for a request record. Returns its number, from 1. */
int64_t catalog_add(Catalog *catalog, const WarcRecord *record, const ArchivedRequest *request);
/* Pairs responses with requests. Call it after the last record, and before what follows. */
void catalog_finish(Catalog *catalog);

/* The number of a record that is read again, which is the first such above `after`; or 0. */
int64_t catalog_find(Catalog *catalog, const WarcRecord *record, int64_t after);
/* The request that a record answers. It is a GET if the archives do not have it. */
void catalog_request(Catalog *catalog, int64_t number, ArchivedRequest *request);
/* Whether any response, resource or revisit has this URL. */
bool catalog_has_page(Catalog *catalog, Str url);
/* Appends a record's later segments to its block. Fails if one is missing. */
bool catalog_join_segments(Catalog *catalog, WarcRecord *record);
/* Takes a revisit that has this record's payload, and returns its number; or 0 if none is left. */
int64_t catalog_take_revisit(Catalog *catalog, const WarcRecord *record, WarcRecord *revisit);
/* How many revisits or continuations were not taken. */
int64_t catalog_left(Catalog *catalog, WarcType type);

#endif
