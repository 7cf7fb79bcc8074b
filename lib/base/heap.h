/* A priority queue whose nodes live inside its members, so that any of them can be removed. */
#ifndef SWIM_HEAP_H
#define SWIM_HEAP_H

#include "base/mem.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A member's entry. The least `key` comes first, and the least `tie` among equal keys. */
typedef struct {
	void *member;
	int64_t key, tie;
	size_t place; /* its position in the heap, from 1; 0 if it is in none */
} HeapNode;

/* Empty when zeroed. Its owner frees `at`. */
typedef ARRAY(HeapNode *) Heap;

static inline bool heap_before(const HeapNode *a, const HeapNode *b)
{
	return a->key != b->key ? a->key < b->key : a->tie < b->tie;
}

/* The member with the least key, or NULL. */
static inline void *heap_first(const Heap *heap)
{
	return heap->n ? heap->at[0]->member : NULL;
}

/* The least key, or INT64_MAX if the heap is empty. */
static inline int64_t heap_least(const Heap *heap)
{
	return heap->n ? heap->at[0]->key : INT64_MAX;
}

/* Adds a node, or changes its key if it is already in the heap. */
void heap_put(Heap *heap, HeapNode *node, void *member, int64_t key, int64_t tie);
/* Removes a node if it is there. */
void heap_remove(Heap *heap, HeapNode *node);

#endif
