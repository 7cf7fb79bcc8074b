/* Allocation. Running out of memory exits at once: a crawl survives that as it does a kill. */
#ifndef SWIM_MEM_H
#define SWIM_MEM_H

#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is an array too */
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Reports that memory has run out, and exits 1. Call it when a library cannot allocate. */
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

/* Appends a value to an ARRAY. The array may move, so pointers into it become invalid. */
#define PUSH(array, ...)                                                                           \
	((array).at = mem_grow((array).at, &(array).room, (array).n + 1,                           \
			       sizeof(__typeof__(*(array).at))),                                   \
	 (array).at[(array).n] = (__VA_ARGS__), (void)(array).n++)

/* Returns the array with room for `count` elements. When `room` grows, it at least doubles. */
void *mem_grow(void *array, size_t *room, size_t count, size_t size)
	__attribute__((returns_nonnull));

#endif
