/* Gathering swim-mark's input into groups that are ready to commit. No database is involved. */
#ifndef SWIM_GROUP_H
#define SWIM_GROUP_H

#include "base/map.h"
#include "record/record.h"
#include "state/body.h"

typedef struct {
	Buf found;           /* link and item lines, each with a newline */
	ARRAY(long) numbers; /* their line numbers */
	Buf closer;          /* a page without its body, a job or a host; empty if none came */
	long number;         /* the closer's */
	Body body;
} Group;

/* Groups in the order in which they closed. Empty when zeroed. */
typedef struct {
	ARRAY(Group *) groups;
	size_t bytes;
} Batch;

/* Frees the groups, and leaves an empty batch. */
void batch_free(Batch *batch);

/* Set codec.dictionary, which it may fill, and zero the rest. */
typedef struct {
	Map open;   /* groups by ID */
	Map closed; /* the last attempt of each request whose page has come, in blocks */
	Codec codec;
	Buf body;
	bool saw_page;
} Gatherer;

/* Takes a line, and adds to `batch` if it closes a group. Fails for a malformed one. */
bool gather_line(Gatherer *gatherer, const LineReader *reader, Str line, bool pack, Batch *batch);
/* Adds the groups whose page came before them. */
void gather_late(Gatherer *gatherer, Batch *batch);
/* At the end of the input: does that, and frees the gatherer. Fails if a page never came. */
bool gather_finish(Gatherer *gatherer, Batch *batch);

#endif
