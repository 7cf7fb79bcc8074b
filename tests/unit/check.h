/* The unit tests' harness. A test is a function; main RUNs each and returns check_done(). */
#ifndef SWIM_CHECK_H
#define SWIM_CHECK_H

#include "base/str.h"

#include <stdio.h>

static int check_tests, check_faults;

#define CHECK(condition) check_true(condition, #condition, __FILE__, __LINE__)
#define CHECK_STR(actual, expected) check_str(actual, expected, __FILE__, __LINE__)
#define RUN(test) check_run(test, #test)

static inline bool check_true(bool holds, const char *text, const char *file, int line)
{
	if (!holds && check_faults++ < 20)
		printf("# %s:%d: %s\n", file, line, text);
	return holds;
}

static inline bool check_str(Str actual, Str expected, const char *file, int line)
{
	bool holds = str_eq(actual, expected);
	if (!holds && check_faults++ < 20)
		printf("# %s:%d: got \"%.*s\", not \"%.*s\"\n", file, line, FMT(actual),
		       FMT(expected));
	return holds;
}

static inline void check_run(void (*test)(void), const char *name)
{
	int before = check_faults;
	test();
	printf("%s %d %s\n", check_faults == before ? "ok" : "not ok", ++check_tests, name);
	fflush(stdout);
}

static inline int check_done(void)
{
	printf("1..%d\n", check_tests);
	return check_faults > 0;
}

/* A number below `bound` from a sequence that is the same on every run. */
static inline uint32_t check_random(uint32_t bound)
{
	static uint64_t state = 1;
	state = state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)(state >> 33) % bound;
}

#endif
