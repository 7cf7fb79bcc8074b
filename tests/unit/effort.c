/* The level of packing, on a clock that the test moves. */
#include "record/effort.h"
#include "check.h"

/* Packs 1,000 bodies that come `gap` apart, and returns how many got that level. */
static int count_at(Level wanted, Effort *effort, int64_t gap)
{
	static const int64_t took[LEVEL_COUNT] = {1800, 400, 200};
	int count = 0;
	for (int i = 0; i < 1000; i++) {
		Level level = effort_choose(effort, effort->last + gap);
		effort_note(effort, level, took[level]);
		count += level == wanted;
	}
	return count;
}

static void the_level_follows_the_spare_time_both_ways(void)
{
	Effort effort = {0};
	CHECK(count_at(STRONG, &effort, 30000) == 1000);
	CHECK(count_at(MEDIUM, &effort, 4000) > 950);
	CHECK(count_at(FAST, &effort, 1000) > 950);
	CHECK(count_at(STRONG, &effort, 30000) > 990);
}

static void a_core_of_its_own_gives_more_time(void)
{
	Effort effort = {.own_core = true};
	CHECK(count_at(MEDIUM, &effort, 1000) > 950);
}

int main(void)
{
	RUN(the_level_follows_the_spare_time_both_ways);
	RUN(a_core_of_its_own_gives_more_time);
	return check_done();
}
