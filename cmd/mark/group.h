/* A page with the links and items that were found on it, ready to commit. */
#ifndef SWIM_GROUP_H
#define SWIM_GROUP_H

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
	int64_t title; /* its likeness */
	bool spoiled;  /* a link or item of it was malformed, and is left out */
} Group;

static inline Str group_line(const Group *group, size_t index)
{
	const Finding *finding = &group->findings.at[index];
	return (Str){group->found.p + finding->start, finding->length};
}

static inline void group_free(Group *group)
{
	buf_free(&group->found);
	free(group->findings.at);
	buf_free(&group->closer);
	buf_free(&group->body.copy);
}

/* Groups in the order in which they closed. Empty when zeroed. */
typedef struct {
	ARRAY(Group *) groups;
	size_t bytes;
} Batch;

#endif
