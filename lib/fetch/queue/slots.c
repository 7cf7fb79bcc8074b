#include "fetch/queue/slots.h"

#define FRESH_LIFE MICROS(SECOND / 2)
#define RESERVE_LIFE MICROS(5 * SECOND)
enum { ELASTIC_LIMIT = 4096 };

void slots_free(Slots *slots)
{
	for (Lane lane = 0; lane < LANE_COUNT; lane++)
		free(slots->lanes[lane].at);
	free(slots->quick.fresh.at);
	free(slots->others.fresh.at);
}

void slots_reserve(Slots *slots, Micros now)
{
	slots->reserved_until = now + RESERVE_LIFE;
}

static bool is_favoured(Lane lane)
{
	return lane == LANE_CALLER || lane == LANE_QUICK;
}

/* Whether the lane may add to so many requests in flight. */
static bool fits(const Slots *slots, Lane lane, int64_t quick, int64_t others, int64_t limit,
		 Micros now)
{
	int64_t reserve = slots->reserved_until > now && limit > 1 ? MAX(limit / 4, 1) : 0;
	return quick + others < limit && (is_favoured(lane) || others < limit - reserve);
}

static bool is_open(const Slots *slots, Lane lane, Micros now)
{
	const Usage *quick = &slots->quick, *others = &slots->others;
	if (!slots->lanes[lane].n || (slots->paused && lane != LANE_CALLER))
		return false;
	if (!slots->elastic || lane == LANE_SLOW)
		return fits(slots, lane, quick->count, others->count,
			    MIN(slots->limit, slots->capacity), now);
	return fits(slots, lane, (int64_t)quick->fresh.n, (int64_t)others->fresh.n, slots->limit,
		    now) &&
	       fits(slots, lane, quick->count, others->count, MIN(ELASTIC_LIMIT, slots->capacity),
		    now);
}

static void age(Usage *usage, Micros now)
{
	while (heap_least(&usage->fresh) <= now)
		heap_remove(&usage->fresh, usage->fresh.at[0]);
}

Lane slots_choose(Slots *slots, Micros now)
{
	age(&slots->quick, now);
	age(&slots->others, now);
	Lane best = LANE_COUNT;
	for (Lane lane = 0; lane < LANE_COUNT && best != LANE_CALLER; lane++)
		if (is_open(slots, lane, now) &&
		    (best == LANE_COUNT ||
		     heap_before(slots->lanes[lane].at[0], slots->lanes[best].at[0])))
			best = lane;
	return best;
}

Micros slots_due(const Slots *slots, Micros now)
{
	bool waiting = false;
	for (Lane lane = 0; lane < LANE_COUNT; lane++) {
		if (is_open(slots, lane, now))
			return 0;
		waiting |= slots->lanes[lane].n > 0;
	}
	if (!waiting)
		return NEVER;
	Micros due = MIN(heap_least(&slots->quick.fresh), heap_least(&slots->others.fresh));
	return slots->reserved_until > now ? MIN(due, slots->reserved_until) : due;
}

void slots_take(Slots *slots, Slot *slot, Lane lane, Micros now)
{
	slot->usage = is_favoured(lane) ? &slots->quick : &slots->others;
	slot->usage->count++;
	if (slots->elastic)
		heap_put(&slot->usage->fresh, &slot->in_fresh, slot, now + FRESH_LIFE, 0);
}

void slot_release(Slot *slot)
{
	slot->usage->count--;
	heap_remove(&slot->usage->fresh, &slot->in_fresh);
	slot->usage = NULL;
}
