/* Gathering swim-mark's input into groups that are ready to commit. No database is involved. */
#ifndef SWIM_GATHER_H
#define SWIM_GATHER_H

#include "base/map.h"
#include "record/codec.h"
#include "record/record.h"

/* Where a link or item line is in its group's `found`. */
typedef struct {
	long number; /* in the input */
	size_t start, length;
	/*
	 * Most links are plain: a URL and a rel, with no escapes. One that is already known need
	 * not be parsed again. The URL starts at `url` in the line and the rel ends it.
	 */
	uint16_t url, url_length, rel_length; /* all 0 unless it is plain */
	uint64_t hash;                        /* of the URL */
} Finding;

typedef struct {
	Buf found; /* link and item lines */
	ARRAY(Finding) findings;
	Buf closer;  /* a page without its body, a job or a host; empty if none came */
	long number; /* the closer's */
	Body body;
} Group;

static inline Str group_line(const Group *group, size_t index)
{
	const Finding *finding = &group->findings.at[index];
	return (Str){group->found.p + finding->start, finding->length};
}

/* Groups in the order in which they closed. Empty when zeroed. */
typedef struct {
	ARRAY(Group *) groups;
	size_t bytes;
} Batch;

/* Frees the groups, and leaves an empty batch. */
void batch_free(Batch *batch);

/* Set codec.dictionary, which it may fill, and zero the rest. */
typedef struct {
	Map open;    /* groups by ID */
	Group *last; /* the open group that the last line joined, or NULL */
	Buf last_id;
	size_t usual_count;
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
