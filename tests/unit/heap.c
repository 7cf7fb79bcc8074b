#include "base/heap.h"
#include "check.h"

enum { NODES = 200, STEPS = 20000 };

static const HeapNode *least_by_scan(const HeapNode *nodes)
{
	const HeapNode *least = NULL;
	for (const HeapNode *node = nodes; node < nodes + NODES; node++)
		if (node->place && (!least || heap_before(node, least)))
			least = node;
	return least;
}

static void the_least_is_first_after_any_puts_moves_and_removals(void)
{
	static HeapNode nodes[NODES];
	Heap heap = {0};
	for (int step = 0; step < STEPS; step++) {
		HeapNode *node = &nodes[check_random(NODES)];
		uint32_t choice = check_random(4);
		if (choice == 0)
			heap_remove(&heap, node);
		else if (choice == 1 && heap.n)
			heap_remove(&heap, heap_first(&heap));
		else
			heap_put(&heap, node, node, check_random(50), step);
		CHECK(heap_first(&heap) == least_by_scan(nodes));
	}
	free(heap.at);
}

int main(void)
{
	RUN(the_least_is_first_after_any_puts_moves_and_removals);
	return check_done();
}
