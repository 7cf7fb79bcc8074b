#include "declared/microdata.h"

/* itemref and nested properties repeat parts of a page. They may do so this often. */
enum { REPEATS = 8, SPARE_WORK = 1 << 20 };

typedef struct {
	Facts *facts;
	const Dom *dom;
	Map ids;    /* the elements by id, once an itemref needs them */
	bool *open; /* of each element: its item is being read, so to reach it again is a cycle */
	size_t work, most_work;
	Buf value;
} MicrodataReader;

typedef struct {
	Str name;
	uint32_t element;
} Property;

typedef ARRAY(Property) Properties;

static void add_properties(MicrodataReader *reader, Fact fact, size_t depth);

static Str attribute(const MicrodataReader *reader, uint32_t element, Str name)
{
	return dom_attribute(reader->dom, &reader->dom->nodes.at[element], name);
}

static bool may_work(MicrodataReader *reader, size_t work)
{
	reader->work += work;
	reader->facts->partial |= reader->work > reader->most_work;
	return reader->work <= reader->most_work;
}

/* 5.2.5: the properties from `first` to `end`, but not those of further items. */
static void gather(MicrodataReader *reader, uint32_t first, uint32_t end, Properties *found)
{
	for (uint32_t i = first; i < end && may_work(reader, 1);) {
		Str names = attribute(reader, i, S("itemprop"));
		bool item = attribute(reader, i, S("itemscope")).p;
		for (Str name; !reader->open[i] && (name = dom_next_word(&names)).n;)
			if (may_work(reader, name.n))
				PUSH(*found, (Property){term_of(name), i});
		i = item ? reader->dom->nodes.at[i].end : i + 1;
	}
}

static const DomNode *element_with_id(MicrodataReader *reader, Str id)
{
	if (!reader->ids.n)
		for (uint32_t i = (uint32_t)reader->dom->nodes.n; i--;)
			map_put(&reader->ids, attribute(reader, i, S("id")),
				&reader->dom->nodes.at[i]);
	return map_get(&reader->ids, id);
}

static int by_name(const void *left, const void *right)
{
	const Property *a = left, *b = right;
	int order = memcmp(a->name.p, b->name.p, MIN(a->name.n, b->name.n));
	order = order ? order : (a->name.n > b->name.n) - (a->name.n < b->name.n);
	return order ? order : (a->element > b->element) - (a->element < b->element);
}

/* Blocks stay apart, and so do digits that only markup parts, as in 19<sup>99</sup>. */
static void add_text(MicrodataReader *reader, uint32_t element)
{
	Buf *out = &reader->value;
	EACH_CHILD (child, reader->dom, element) {
		const DomNode *node = &reader->dom->nodes.at[child];
		Str text = node->is_text ? dom_text(reader->dom, node) : S("");
		if (!may_work(reader, 1 + text.n))
			return;
		if (element_is(node->element, UNSEEN))
			continue;
		bool block = element_is(node->element, OWN_LINE | TABLE_PART);
		if (block ||
		    (text.n && out->n && ascii_digit(text.p[0]) && ascii_digit(out->p[out->n - 1])))
			buf_addc(out, ' ');
		buf_add(out, text);
		add_text(reader, child);
		buf_add(out, block ? S(" ") : S(""));
	}
}

/* 5.2.4, but as search engines do, it takes content from any element. */
static Str value_of(MicrodataReader *reader, Property property)
{
	const DomNode *node = &reader->dom->nodes.at[property.element];
	Str names = S("content datetime src data value href"), source = {0};
	/* Pages often mark a link for its text, or leave out the itemscope around a name. */
	if (str_listed(S("name author brand headline"), ' ', property.name)) {
		for (uint32_t i = node->end; --i > property.element && may_work(reader, 1);)
			if (str_eq(attribute(reader, i, S("itemprop")), S("name")))
				return value_of(reader, (Property){S("name"), i});
		names = node->element == EL_A ? S("content") : names;
	}
	while (!source.p && names.n)
		source = attribute(reader, property.element, str_cut(&names, ' '));
	reader->value.n = 0;
	if (!source.p)
		add_text(reader, property.element);
	else if (may_work(reader, source.n))
		html_decode(&reader->value, source, IN_ATTRIBUTE);
	dom_collapse(&reader->value, 0);
	return buf_str(&reader->value);
}

static void add_item(MicrodataReader *reader, Fact fact, Str name, size_t depth)
{
	if (depth == THING_DEPTH_LIMIT) {
		reader->facts->partial = true;
		return;
	}
	fact.kind = FACT_THING;
	fact.parent = facts_add(reader->facts, fact, name, S(""));
	fact.kind = FACT_TEXT;
	Str types = attribute(reader, fact.element, S("itemtype"));
	for (Str type; (type = dom_next_word(&types)).n && may_work(reader, type.n);)
		facts_add(reader->facts, fact, S("@type"), term_of(type));
	reader->open[fact.element] = true;
	add_properties(reader, fact, depth + 1);
	reader->open[fact.element] = false;
	facts_close(reader->facts, fact.parent);
}

/* `fact` has the item's element, and the parent that its properties get. */
static void add_properties(MicrodataReader *reader, Fact fact, size_t depth)
{
	const DomNode *nodes = reader->dom->nodes.at, *other;
	Properties found = {0};
	gather(reader, fact.element + 1, nodes[fact.element].end, &found);
	Str ids = attribute(reader, fact.element, S("itemref"));
	for (Str id; (id = dom_next_word(&ids)).n && may_work(reader, id.n);)
		if ((other = element_with_id(reader, id)))
			gather(reader, (uint32_t)(other - nodes), other->end, &found);
	if (found.n)
		qsort(found.at, found.n, sizeof *found.at, by_name);
	for (size_t i = 0; i < found.n && may_work(reader, 1); i++) {
		Property each = found.at[i];
		fact.element = each.element;
		if (i && !by_name(&each, &found.at[i - 1]))
			continue;
		if (attribute(reader, each.element, S("itemscope")).p)
			add_item(reader, fact, each.name, depth);
		else
			facts_add(reader->facts, fact, each.name, value_of(reader, each));
	}
	free(found.at);
}

void microdata_read(Facts *facts)
{
	const Dom *dom = facts->dom;
	MicrodataReader reader = {.facts = facts,
				  .dom = dom,
				  .open = mem_new(dom->nodes.n),
				  .most_work = SPARE_WORK + REPEATS * (dom->nodes.n + dom->text.n +
								       8 * dom->attributes.n)};
	Fact fact = {.notation = BY_MICRODATA};
	bool any = false;
	for (fact.element = 1; fact.element < dom->nodes.n; fact.element++) {
		bool is_property = attribute(&reader, fact.element, S("itemprop")).n;
		any |= is_property;
		if (!is_property && attribute(&reader, fact.element, S("itemscope")).p)
			add_item(&reader, fact, S(""), 1);
	}
	fact.element = 0;
	if (any)
		add_properties(&reader, fact, 1);
	free(reader.open);
	map_free(&reader.ids, NULL);
	buf_free(&reader.value);
}
