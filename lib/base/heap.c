#include "base/heap.h"

static HeapNode *node_at(const Heap *heap, size_t place)
{
	return heap->at[place - 1];
}

static void set(Heap *heap, size_t place, HeapNode *node)
{
	heap->at[place - 1] = node;
	node->place = place;
}

/* Fills the gap at `place` with `node`, moving the gap up or down to where the node belongs. */
static void sift(Heap *heap, size_t place, HeapNode *node)
{
	for (; place > 1 && heap_before(node, node_at(heap, place / 2)); place /= 2)
		set(heap, place, node_at(heap, place / 2));
	for (size_t child; (child = 2 * place) <= heap->n; place = child) {
		if (child < heap->n && heap_before(node_at(heap, child + 1), node_at(heap, child)))
			child++;
		if (!heap_before(node_at(heap, child), node))
			break;
		set(heap, place, node_at(heap, child));
	}
	set(heap, place, node);
}

void heap_put(Heap *heap, HeapNode *node, void *member, int64_t key, int64_t tie)
{
	if (!node->place)
		PUSH(*heap, node);
	*node = (HeapNode){member, key, tie, node->place ? node->place : heap->n};
	sift(heap, node->place, node);
}

void heap_remove(Heap *heap, HeapNode *node)
{
	if (!node->place)
		return;
	HeapNode *last = heap->at[--heap->n];
	if (last != node)
		sift(heap, node->place, last);
	node->place = 0;
}
