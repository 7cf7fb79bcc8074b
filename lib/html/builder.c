#include "html/builder.h"

static uint32_t add_node(Builder *builder, DomNode node)
{
	PUSH(builder->dom->nodes, node);
	PUSH(builder->links, (NodeLinks){0});
	builder->work++;
	return (uint32_t)builder->links.n - 1;
}

void builder_start(Builder *builder)
{
	Dom *dom = builder->dom;
	dom->nodes.n = dom->attributes.n = dom->text.n = builder->work = 0;
	add_node(builder, (DomNode){0});
}

void builder_add_attributes(Builder *builder, uint32_t index, const Token *tag)
{
	Dom *dom = builder->dom;
	DomNode *node = node_at(builder, index);
	for (size_t i = 0; i < tag->attributes.n && node->size <= ATTRIBUTE_LIMIT; i++) {
		if (dom_attribute(dom, node, tag->attributes.at[i].name).p)
			continue;
		if (node->start + node->size != dom->attributes.n) { /* they must stay together */
			for (uint32_t j = 0; j < node->size; j++)
				PUSH(dom->attributes, dom->attributes.at[node->start + j]);
			node->start = (uint32_t)dom->attributes.n - node->size;
		}
		PUSH(dom->attributes, tag->attributes.at[i]);
		node->size++;
	}
}

uint32_t builder_new_element(Builder *builder, const Token *tag)
{
	Dom *dom = builder->dom;
	size_t start = dom->attributes.n, count = tag->attributes.n;
	if (start + count > dom->attributes.room)
		dom->attributes.at = mem_grow(dom->attributes.at, &dom->attributes.room,
					      start + count, sizeof(Attribute));
	for (size_t i = 0; i < count; i++)
		dom->attributes.at[dom->attributes.n++] = tag->attributes.at[i];
	builder->work += count;
	return add_node(builder, (DomNode){.name = tag->text,
					   .start = (uint32_t)start,
					   .size = (uint32_t)count,
					   .element = tag->foreign ? EL_UNKNOWN : tag->element,
					   .foreign = tag->foreign});
}

uint32_t builder_copy_element(Builder *builder, uint32_t original)
{
	enum { BYTES_A_NODE = 128 }; /* so that copies of a long value count for their size */
	DomNode copy = *node_at(builder, original);
	for (uint32_t i = 0; i < copy.size; i++) {
		const Attribute *each = &builder->dom->attributes.at[copy.start + i];
		builder->work += 1 + (each->name.n + each->value.n) / BYTES_A_NODE;
	}
	return add_node(builder, copy);
}

static bool holds_only_table_parts(Element element)
{
	return element == EL_TABLE ||
	       (element_is(element, TABLE_PART) && !element_is(element, SCOPE));
}

static bool may_stand_in_table(const Dom *dom, const DomNode *node)
{
	Element element = node->element;
	if (node->is_text)
		return node->blank;
	if (element == EL_INPUT)
		return str_case_eq(dom_attribute(dom, node, S("type")), S("hidden"));
	return element_is(element, TABLE_PART) || element == EL_SCRIPT || element == EL_STYLE ||
	       element == EL_TEMPLATE || element == EL_FORM;
}

/* Foster parenting (13.2.6.1). */
void builder_place(Builder *builder, uint32_t parent, uint32_t node)
{
	DomNode *nodes = builder->dom->nodes.at;
	NodeLinks *links = builder->links.at;
	uint32_t next = 0;
	if (!builder->xml && holds_only_table_parts(nodes[parent].element) &&
	    !may_stand_in_table(builder->dom, &nodes[node])) {
		next = builder->open[depth_in_scope(builder, EL_TABLE, SCOPE)];
		parent = next ? nodes[next].parent : parent;
		builder->out_of_order = true;
	}
	uint32_t *before = next ? &links[next].previous : &links[parent].last;
	nodes[node].parent = parent;
	links[node].next = next;
	links[node].previous = *before;
	links[*before].next = node;
	*before = node;
}

void builder_unlink(Builder *builder, uint32_t node)
{
	NodeLinks *links = builder->links.at, own = links[node];
	links[own.previous].next = own.next;
	*(own.next ? &links[own.next].previous : &links[node_at(builder, node)->parent].last) =
		own.previous;
	builder->out_of_order = true;
}

uint32_t builder_open(Builder *builder, uint32_t node)
{
	builder->depth -= builder->depth == DEPTH_LIMIT;
	builder_place(builder, builder->open[builder->depth], node);
	return builder->open[++builder->depth] = node;
}

uint32_t builder_open_implied(Builder *builder, Element element)
{
	Token tag = {.text = element_name(element), .element = element};
	return builder_open(builder, builder_new_element(builder, &tag));
}

void builder_flush_text(Builder *builder)
{
	size_t size = builder->dom->text.n - builder->placed_text;
	if ((size || builder->raw_text.n) && builder->depth)
		builder_place(builder, builder->open[builder->depth],
			      add_node(builder, (DomNode){.name = builder->raw_text,
							  .start = (uint32_t)builder->placed_text,
							  .size = (uint32_t)size,
							  .is_text = true,
							  .blank = !builder->has_words}));
	builder->placed_text += size;
	builder->raw_text = (Str){0};
	builder->has_words = false;
}

size_t depth_in_scope(const Builder *builder, Element element, unsigned barrier)
{
	for (size_t depth = builder->depth; depth; depth--) {
		if (open_element(builder, depth) == element)
			return depth;
		if (element_is(open_element(builder, depth), barrier))
			break;
	}
	return 0;
}

/* Numbers a subtree backwards from `end`, in the `next` of its links. Returns its root's number. */
static uint32_t number_nodes(NodeLinks *links, uint32_t root, uint32_t end)
{
	for (uint32_t child = links[root].last; child; child = links[child].previous)
		end = number_nodes(links, child, end);
	return links[root].next = end - 1;
}

static void sort_nodes(Builder *builder)
{
	DomNode *nodes = builder->dom->nodes.at;
	NodeLinks *links = builder->links.at;
	uint32_t count = (uint32_t)builder->links.n;
	number_nodes(links, 0, count);
	for (uint32_t i = 0; i < count; i++) {
		nodes[i].parent = links[nodes[i].parent].next;
		nodes[i].form = links[nodes[i].form].next;
		nodes[i].end = links[i].next; /* where it belongs, until it is there */
	}
	for (uint32_t i = 0; i < count; i++) {
		while (nodes[i].end != i) {
			DomNode displaced = nodes[nodes[i].end];
			nodes[nodes[i].end] = nodes[i];
			nodes[i] = displaced;
		}
	}
}

void builder_finish(Builder *builder)
{
	if (builder->out_of_order)
		sort_nodes(builder);
	DomNode *nodes = builder->dom->nodes.at;
	for (uint32_t i = (uint32_t)builder->links.n; i--;) {
		nodes[i].end = MAX(nodes[i].end, i + 1);
		nodes[nodes[i].parent].end = MAX(nodes[nodes[i].parent].end, nodes[i].end);
	}
	free(builder->links.at);
}
