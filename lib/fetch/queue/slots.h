/*
 * Sharing the requests in flight among hosts, so that slow ones cannot hold them all. A host that
 * could start a request waits in a lane. While a quick host has work, the hosts that are not known
 * to be quick leave a quarter of the slots alone.
 */
#ifndef SWIM_SLOTS_H
#define SWIM_SLOTS_H

#include "base/heap.h"
#include "base/microseconds.h"

typedef enum {
	LANE_CALLER, /* a caller's own request, which goes before all others */
	LANE_QUICK,
	LANE_UNTRIED, /* the first request of a host whose speed is not known */
	LANE_SLOW,
	LANE_COUNT,
} Lane;

/* The requests in flight of quick hosts, or those of the others. */
typedef struct {
	int count;
	Heap fresh; /* those that started a moment ago, by when they stop being fresh */
} Usage;

/* Held by a request in flight. Free when zeroed. */
typedef struct {
	Usage *usage;
	HeapNode in_fresh;
} Slot;

/* Set `limit` and `capacity`, and zero the rest. */
typedef struct {
	int64_t limit;
	/* The limit is only a default, which quick and untried hosts pass when requests hang. */
	bool elastic;
	int64_t capacity; /* the hard limit, set by the number of open files */
	bool paused;      /* only LANE_CALLER is served */
	Heap lanes[LANE_COUNT];
	Usage quick, others;
	Micros reserved_until;
} Slots;

void slots_free(Slots *slots);

/* Notes that a quick host has a job waiting. */
void slots_reserve(Slots *slots, Micros now);
/* The lane whose first host gets the next slot, or LANE_COUNT if there is none for any. */
Lane slots_choose(Slots *slots, Micros now);
/* When slots_choose may next give a lane, if no request ends before; or NEVER. */
Micros slots_due(const Slots *slots, Micros now);

void slots_take(Slots *slots, Slot *slot, Lane lane, Micros now);
void slot_release(Slot *slot);

#endif
