/* What mark.c, outcome.c and findings.c share. */
#ifndef SWIM_MARKER_H
#define SWIM_MARKER_H

#include "state/store/store.h"
#include "state/mark/edges.h"
#include "state/mark/mark.h"

/* The request that a group belongs to, as it stood before. */
typedef struct {
	Run *run;
	int64_t id, site, depth, parent, hops, priority, tries, max_tries, attempts;
	bool seed, checking, follow, open, skipped;
	Url url;
	Buf handler, args;
	struct {
		int64_t id, attempt, body, extraction;
		int status;
		bool settled;
	} page; /* zeroed if it has none */
} RequestRow;

struct Marker {
	State *state;
	const Options *options;
	MarkProgress *progress;
	RequestRow request;
	Codec codec;
	Dictionary dictionary;
	Url base, url;
	LinkText text;
	Edges edges;
	Buf charset, meta, headers, json, scratch;
	bool told_of_order;
};

void marker_fault(Marker *marker, long line);

/* outcome.c: stores a page as the request's next attempt, or extracts its stored page again. */
void outcome_store(Marker *marker, Group *group, const Record *page);
void outcome_store_again(Marker *marker, const Group *group, const Record *page);

/*
 * findings.c: queues a group's links and its page's redirect, and stores those and its items.
 * Returns the new extraction, or 0 if nothing was found. `page` is NULL for a group that came
 * late, which joins what the request's page has.
 */
int64_t findings_store(Marker *marker, const Group *group, const Record *page);

#endif
