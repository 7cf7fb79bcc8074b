#include "record/join.h"

#include "base/json.h"
#include "base/map.h"
#include "record/fields.h"
#include "record/meta.h"

typedef struct {
	Buf name, value; /* as JSON */
} Member;

typedef struct {
	Str name;          /* of the item */
	int64_t next_part; /* the number of its next part */
	Buf meta;          /* of the last part that was found */
	Map by_name;
	ARRAY(Member *) members;
} Join;

/* The listing's item has each field of its parts, empty, so the columns keep their order. */
static void set_member(void *context, Str name, Str value)
{
	Join *join = context;
	Member *member = map_get(&join->by_name, name);
	if (!member) {
		member = mem_new(sizeof *member);
		json_add_string(&member->name, name);
		map_put(&join->by_name, name, member);
		PUSH(join->members, member);
	}
	buf_set(&member->value, value);
}

static void free_member(void *value)
{
	Member *member = value;
	buf_free(&member->name);
	buf_free(&member->value);
	free(member);
}

static void see_part(void *context, Str name, Str meta, Str json)
{
	Join *join = context;
	if (meta_int(meta, "part", 0) != join->next_part || !str_eq(name, join->name))
		return;
	fields_visit_json(json, set_member, join);
	buf_set(&join->meta, meta);
}

bool item_join(Str name, Str meta, Str json, DetailReader *read, void *context, Buf *out)
{
	Join join = {.name = name};
	fields_visit_json(json, set_member, &join);
	buf_set(&join.meta, meta);
	bool whole = true;
	/* The numbers of an item's parts only rise, so no chain of them is a circle. */
	for (int64_t next;
	     (next = meta_int(buf_str(&join.meta), "continued", 0)) > join.next_part;) {
		join.next_part = next;
		whole = read(context, meta_text(buf_str(&join.meta), "detail", out), see_part,
			     &join);
	}
	buf_set(out, S("{"));
	for (size_t i = 0; i < join.members.n; i++) {
		buf_printf(out, "%s%.*s:", i ? "," : "", FMT(join.members.at[i]->name));
		buf_add(out, buf_str(&join.members.at[i]->value));
	}
	buf_addc(out, '}');
	map_free(&join.by_name, free_member);
	free(join.members.at);
	buf_free(&join.meta);
	return whole;
}
