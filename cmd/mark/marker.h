/* What the files of mark/ share while they commit a group. */
#ifndef SWIM_MARKER_H
#define SWIM_MARKER_H

#include "frontier/frontier.h"
#include "mark/edges.h"
#include "mark/group.h"
#include "mark/seen.h"
#include "state/transaction.h"

typedef struct {
	int64_t returned; /* pages and jobs */
	int64_t faults;   /* records that were reported */
	Bodies bodies;    /* what the last page's run wanted, as a guess at the next */
	bool busy;        /* many jobs are out, so more pages are likely to follow soon */
	bool pass_failed; /* it has ended a pass that lost too much */
	Buf logged_out; /* if set, says why the crawl must stop; the rest of the batch is dropped */
} MarkProgress;

/* The request that a group belongs to, as it stood before. */
typedef struct {
	Run *run;
	int64_t id, site, depth, parent, hops, priority, tries, max_tries, attempts, old_page,
		requisite, dating;
	bool seed, checking, follow, open, skipped, only_requisite, guessed, unreached, post,
		unexpected, new_handler;
	bool retried;  /* its last try failed as it would in an outage */
	Millis leased; /* or, if it is no longer running, when it last changed */
	Url url;
	Buf handler, args;
	struct {
		int64_t id, attempt, body, extraction, hash;
		int status;
		bool settled;
	} page; /* zeroed if it has none */
} RequestRow;

typedef struct {
	State *state;
	const Options *options;
	MarkProgress *progress;
	Frontier frontier;
	Seen seen;
	int64_t settings_read; /* the State's count, when that cache was begun */
	RequestRow request;
	Codec codec;
	Dictionary dictionary;
	Url base, url;
	LinkText text;
	Edges edges;
	Buf charset, meta, headers, json, scratch;
	int64_t pipeline;   /* of the last job that came back */
	int64_t noted_site; /* and the lease, of the last page that was noted as a good answer */
	Millis noted_lease;
	Run *confirmed;                      /* if a page has just shown that its session lasts */
	int64_t last_request, last_response; /* when this process began */
	bool told_of_order;
	bool again;          /* the present page is a stored one, which new rules are applied to */
	bool imported;       /* a page has come from an archive */
	bool keeps_previous; /* an import has made the pages before it those to compare with */
} Marker;

/* Reports failure() as the fault of that line of the input. */
static inline void marker_fault(Marker *marker, long line)
{
	if (state_ok(marker->state))
		report("line %ld: %s", line, failure());
	marker->progress->faults++;
}

#endif
