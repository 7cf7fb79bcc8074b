#include "record/effort.h"

#include "base/mem.h"

enum { TOLERATED = 8000, REMEMBERED = 30000, OWN_CORE_SHARE = 60 };

/* What each level costs beside the others, and the percentage of the time that it may take. */
static const int64_t costs[LEVEL_COUNT] = {18, 4, 2}, shares[FAST] = {35, 12};

Level effort_choose(Effort *effort, int64_t now)
{
	int64_t passed = MIN(now - effort->last, 1000000);
	effort->last = now;
	Level chosen = FAST;
	for (Level level = FAST; level-- > STRONG;) {
		int64_t share = effort->own_core ? OWN_CORE_SHARE : shares[level];
		effort->behind[level] = MAX(effort->behind[level] - passed * share / 100, 0);
		if (effort->behind[level] < TOLERATED)
			chosen = level;
	}
	return chosen;
}

void effort_note(Effort *effort, Level level, int64_t took)
{
	for (Level each = STRONG; each < FAST; each++)
		effort->behind[each] =
			MIN(effort->behind[each] + took * costs[each] / costs[level], REMEMBERED);
}
