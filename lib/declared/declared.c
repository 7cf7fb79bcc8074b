#include "declared/declared.h"

#include "declared/microdata.h"
#include "declared/page_json.h"
#include "record/fields.h"

#include <yajl/yajl_parse.h>

typedef struct {
	uint32_t fact;
	Buf name;  /* of the member that is being read */
	int lists; /* that are open within that member */
} OpenThing;

typedef struct {
	Facts *facts;
	uint32_t script;
	OpenThing open[THING_DEPTH_LIMIT];
	size_t depth;
	bool list_is_empty;
	Buf text;
} JsonLdReader;

static int add_value(JsonLdReader *reader, FactKind kind, Str value)
{
	const OpenThing *thing = &reader->open[reader->depth];
	facts_add(reader->facts,
		  (Fact){.parent = thing->fact,
			 .element = reader->script,
			 .kind = kind,
			 .notation = BY_JSON_LD,
			 .listed = thing->lists},
		  buf_str(&thing->name), value);
	reader->list_is_empty = false;
	return true;
}

static int on_null(void *reader)
{
	return add_value(reader, FACT_LITERAL, S("null"));
}

static int on_boolean(void *reader, int value)
{
	return add_value(reader, FACT_LITERAL, value ? S("true") : S("false"));
}

static int on_number(void *reader, const char *text, size_t length)
{
	return add_value(reader, FACT_LITERAL, (Str){text, length});
}

/* Many templates escape a string as HTML, although a script is not read so. */
static int on_string(void *context, const unsigned char *text, size_t length)
{
	JsonLdReader *reader = context;
	return add_value(reader, FACT_TEXT,
			 html_value((Str){(const char *)text, length}, &reader->text));
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	enum { LONGEST_NAME = 128 }; /* each member of a list has a copy */
	JsonLdReader *reader = context;
	Str name = {(const char *)text, length};
	buf_set(&reader->open[reader->depth].name,
		str_upto(str_contains(name, S("schema")) ? term_of(name) : name, LONGEST_NAME));
	return true;
}

static int on_start_map(void *context)
{
	JsonLdReader *reader = context;
	if (reader->depth + 1 == THING_DEPTH_LIMIT) {
		reader->facts->partial = true;
		return false;
	}
	add_value(reader, FACT_THING, S(""));
	reader->open[++reader->depth].fact = (uint32_t)reader->facts->list.n - 1;
	return true;
}

static int on_end_map(void *context)
{
	JsonLdReader *reader = context;
	facts_close(reader->facts, reader->open[reader->depth--].fact);
	return true;
}

static int on_start_array(void *context)
{
	JsonLdReader *reader = context;
	reader->open[reader->depth].lists++;
	reader->list_is_empty = true;
	return true;
}

static int on_end_array(void *context)
{
	JsonLdReader *reader = context;
	reader->open[reader->depth].lists--;
	return !reader->list_is_empty || add_value(reader, FACT_LITERAL, S("[]"));
}

static void read_json_ld(Facts *facts, uint32_t script)
{
	static const yajl_callbacks callbacks = {.yajl_null = on_null,
						 .yajl_boolean = on_boolean,
						 .yajl_number = on_number,
						 .yajl_string = on_string,
						 .yajl_map_key = on_key,
						 .yajl_start_map = on_start_map,
						 .yajl_end_map = on_end_map,
						 .yajl_start_array = on_start_array,
						 .yajl_end_array = on_end_array};
	Buf source = {0}, json = {0};
	JsonLdReader reader = {.facts = facts, .script = script};
	EACH_CHILD (child, facts->dom, script)
		if (facts->dom->nodes.at[child].is_text)
			dom_add_text(&source, facts->dom, &facts->dom->nodes.at[child]);
	if (json_from_page(&json, buf_str(&source))) {
		source.n = 0;
		Str whole = json_mend_surrogates(buf_str(&json), &source);
		yajl_handle parser = yajl_alloc(&callbacks, NULL, &reader);
		yajl_parse(parser, (const unsigned char *)whole.p, whole.n);
		yajl_free(parser);
	}
	while (reader.depth)
		on_end_map(&reader);
	for (size_t i = 0; i < THING_DEPTH_LIMIT; i++)
		buf_free(&reader.open[i].name);
	buf_free(&source);
	buf_free(&json);
	buf_free(&reader.text);
}

static void read_meta(Facts *facts, uint32_t index, Buf *scratch)
{
	const DomNode *meta = &facts->dom->nodes.at[index];
	Str content = html_value(dom_attribute(facts->dom, meta, S("content")), scratch);
	for (Str attributes = S("name property http-equiv"); content.n && attributes.n;) {
		Str name = str_trim(dom_attribute(facts->dom, meta, str_cut(&attributes, ' ')));
		if (name.n)
			facts_add(facts, (Fact){.element = index, .notation = BY_META}, name,
				  content);
	}
}

/* Of the things with one @id, the one that says most stands for it. */
static void index_ids(Facts *facts)
{
	for (Fact *fact = facts->list.at; fact < facts->list.at + facts->list.n; fact++) {
		Str id = fact_value(facts, fact);
		if (!id.n || !fact->parent || !str_eq(fact_name(facts, fact), S("@id")))
			continue;
		Fact *thing = &facts->list.at[fact->parent], *other = map_get(&facts->ids, id);
		if (!other || thing->end - fact->parent > other->end - (other - facts->list.at))
			map_put(&facts->ids, id, thing);
	}
}

void declared_read(Facts *facts, const Dom *dom)
{
	*facts = (Facts){.dom = dom};
	facts_add(facts, (Fact){.kind = FACT_THING}, S(""), S(""));
	Buf scratch = {0};
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (node->element == EL_META)
			read_meta(facts, i, &scratch);
		else if (node->element == EL_SCRIPT &&
			 str_case_starts(str_trim(html_value(dom_attribute(dom, node, S("type")),
							     &scratch)),
					 S("application/ld+json")))
			read_json_ld(facts, i);
	}
	microdata_read(facts);
	facts_close(facts, 0);
	index_ids(facts);
	buf_free(&scratch);
}
