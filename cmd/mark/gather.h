/* Gathering swim-mark's input into groups that are ready to commit. No database is involved. */
#ifndef SWIM_GATHER_H
#define SWIM_GATHER_H

#include "base/map.h"
#include "mark/group.h"

/* Frees the groups, and leaves an empty batch. */
void batch_free(Batch *batch);

/* Set codec.dictionary, which it may fill, and zero the rest. */
typedef struct {
	Map open;    /* groups by ID */
	Group *last; /* the open group that the last line joined, or NULL */
	Buf last_id;
	size_t usual_count;
	Map closed;  /* the last attempt of each request whose page has come, in blocks */
	Map spoiled; /* the IDs of malformed links and items whose page is yet to come */
	Codec codec;
	Buf body, wire, json;
	bool saw_page;
} Gatherer;

/* Takes a line, and adds to `batch` if it closes a group. Fails for a malformed one. */
bool gather_line(Gatherer *gatherer, const LineReader *reader, Str line, Bodies bodies,
		 Batch *batch);
/* Adds the groups whose page came before them. */
void gather_late(Gatherer *gatherer, Batch *batch);
/* At the end of the input: does that, and frees the gatherer. Fails if a page never came. */
bool gather_finish(Gatherer *gatherer, Batch *batch);

#endif
