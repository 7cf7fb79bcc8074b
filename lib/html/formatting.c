#include "html/builder.h"

enum { SAME_LIMIT = 3, ADOPTION_ROUNDS = 8, ADOPTION_COPIES = 3 };

/* The node's index among `count`, or `count` if it is not there. */
static size_t index_of(const uint32_t *nodes, size_t count, uint32_t node)
{
	for (size_t i = count; i-- > 0;)
		if (nodes[i] == node)
			return i;
	return count;
}

static void remove_at(uint32_t *nodes, size_t *count, size_t index)
{
	for (--*count; index < *count; index++)
		nodes[index] = nodes[index + 1];
}

static void insert_at(uint32_t *nodes, size_t *count, size_t index, uint32_t node)
{
	for (size_t i = (*count)++; i > index; i--)
		nodes[i] = nodes[i - 1];
	nodes[index] = node;
}

/* Its depth, or 0 if it is closed. */
static size_t depth_of(const Builder *builder, uint32_t node)
{
	size_t depth = builder->depth;
	while (depth && builder->open[depth] != node)
		depth--;
	return depth;
}

static bool alike(const Dom *dom, const DomNode *a, const DomNode *b)
{
	if (a->element != b->element || a->size != b->size)
		return false;
	for (uint32_t i = 0; i < a->size; i++) {
		const Attribute *x = &dom->attributes.at[a->start + i];
		const Attribute *y = &dom->attributes.at[b->start + i];
		if (!str_case_eq(x->name, y->name) || !str_eq(x->value, y->value))
			return false;
	}
	return true;
}

void formatting_push(Builder *builder, uint32_t node)
{
	uint32_t *active = builder->active;
	size_t same = 0;
	for (size_t i = builder->active_count; node && i-- > 0 && active[i];)
		if (alike(builder->dom, node_at(builder, active[i]), node_at(builder, node)) &&
		    ++same == SAME_LIMIT)
			remove_at(active, &builder->active_count, i);
	if (builder->active_count == FORMATTING_LIMIT)
		remove_at(active, &builder->active_count, 0);
	active[builder->active_count++] = node;
}

void formatting_clear_to_marker(Builder *builder)
{
	while (builder->active_count && builder->active[--builder->active_count])
		continue;
}

void formatting_reopen(Builder *builder)
{
	uint32_t *active = builder->active;
	size_t i = builder->active_count;
	while (i && active[i - 1] && !depth_of(builder, active[i - 1]))
		i--;
	for (; i < builder->active_count; i++)
		active[i] = builder_open(builder, builder_copy_element(builder, active[i]));
}

/*
 * One round of the adoption agency algorithm (13.2.6.4.7): <b>1<p>2</b> becomes <b>1</b><p><b>2.
 * The formatting element is open at `depth`, and the block that outlasts it at `block_depth`.
 */
static void adopt(Builder *builder, size_t depth, size_t block_depth)
{
	uint32_t *open = builder->open, *active = builder->active;
	uint32_t formatting = open[depth], block = open[block_depth], moved = block;
	uint32_t bookmark = formatting;
	size_t open_count = builder->depth + 1, *active_count = &builder->active_count;
	builder_unlink(builder, block);
	for (size_t i = block_depth - 1; i > depth; i--) {
		size_t entry = index_of(active, *active_count, open[i]);
		if (entry == *active_count || block_depth - i > ADOPTION_COPIES) {
			if (entry < *active_count)
				remove_at(active, active_count, entry);
			remove_at(open, &open_count, i);
			continue;
		}
		active[entry] = open[i] = builder_copy_element(builder, open[i]);
		bookmark = moved == block ? open[i] : bookmark;
		builder_place(builder, open[i], moved);
		moved = open[i];
	}
	builder->depth = depth - 1;
	builder_place(builder, open[depth - 1], moved);

	uint32_t copy = builder_copy_element(builder, formatting);
	NodeLinks *links = builder->links.at;
	links[copy].last = links[block].last;
	links[block].last = 0;
	for (uint32_t child = links[copy].last; child; child = links[child].previous) {
		node_at(builder, child)->parent = copy;
		builder->work++;
	}
	builder_place(builder, block, copy);
	size_t entry = index_of(active, *active_count, formatting);
	remove_at(active, active_count, entry);
	insert_at(active, active_count,
		  bookmark == formatting ? entry : index_of(active, *active_count, bookmark) + 1,
		  copy);
	remove_at(open, &open_count, depth);
	insert_at(open, &open_count, index_of(open, open_count, block) + 1, copy);
	builder->depth = open_count - 1;
}

bool formatting_end(Builder *builder, Element element)
{
	uint32_t *active = builder->active;
	for (int round = 0; round < ADOPTION_ROUNDS; round++) {
		size_t after = builder->active_count;
		while (after && active[after - 1] &&
		       node_at(builder, active[after - 1])->element != element)
			after--;
		if (!after || !active[after - 1])
			return round > 0;
		size_t depth = depth_of(builder, active[after - 1]), block = 0;
		for (size_t i = builder->depth; depth && i > depth; i--) {
			if (element_is(open_element(builder, i), SCOPE))
				return true;
			block = element_is(open_element(builder, i), SPECIAL) ? i : block;
		}
		if (!block) {
			builder->depth = depth ? depth - 1 : builder->depth;
			remove_at(active, &builder->active_count, after - 1);
			break;
		}
		adopt(builder, depth, block);
	}
	return true;
}
