/* Allocation. Running out of memory exits at once: a crawl survives that as it does a kill. */
#ifndef SWIM_MEM_H
#define SWIM_MEM_H

#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is an array too */
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Says so and exits 1. For when a library cannot allocate. */
_Noreturn void mem_exhausted(void);

/* Zeroed memory, and realloc(3). Neither returns NULL; the caller frees. */
void *mem_new(size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *memory, size_t size) __attribute__((returns_nonnull));

/* A growing array, empty when zeroed. Its owner frees `at`. */
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		__typeof__(type) *at;                                                              \
		size_t n, room;                                                                    \
	}

/* Appends a value to an ARRAY. Pointers into the array may go stale. */
#define PUSH(array, ...)                                                                           \
	((array).at = mem_grow((array).at, &(array).room, (array).n + 1,                           \
			       sizeof(__typeof__(*(array).at))),                                   \
	 (array).at[(array).n] = (__VA_ARGS__), (void)(array).n++)

/* Makes room for `count` elements, at least doubling it when it moves. */
void *mem_grow(void *array, size_t *room, size_t count, size_t size)
	__attribute__((returns_nonnull));

#endif
