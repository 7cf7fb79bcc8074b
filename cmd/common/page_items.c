#include "common/page_items.h"

#include "base/json.h"
#include "base/map.h"
#include "common/redirects.h"
#include "http/status.h"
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

/* Replaces `out` with the item's JSON and that of its parts. False if a detail page is lacking. */
static bool join_details(Rows *rows, Rows *fallback, const HeldItem *item, Buf *out)
{
	Join join = {.name = buf_str(&item->name)};
	fields_visit_json(buf_str(&item->json), set_member, &join);
	buf_set(&join.meta, buf_str(&item->meta));
	bool whole = true;
	/* The numbers of an item's parts only rise, so no chain of them is a circle. */
	for (int64_t next;
	     (next = meta_int(buf_str(&join.meta), "continued", 0)) > join.next_part;) {
		StoredPage page;
		join.next_part = next;
		Str url = meta_text(buf_str(&join.meta), "detail", out);
		Rows *source = rows;
		whole = redirects_follow(source, url, (Str){0}, &page);
		if (fallback && status_temporary(page.status))
			whole = redirects_follow(source = fallback, url, (Str){0}, &page);
		if ((whole = whole && status_ok(page.status)))
			rows_items(source, &page, see_part, &join);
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

void page_items_of(PageItems *items, const Row *row)
{
	buf_set(&items->url, row->url);
	buf_set(&items->data, row->data);
	items->posted = str_eq(row->method, S("POST"));
}

static void take(PageItems *items, Str name, Str json)
{
	items->count++;
	items->take(items->context, &(PageItem){name, json, buf_str(&items->url),
						items->posted ? buf_str(&items->data) : (Str){0}});
}

/* A join waits for the page's last item. The items after it wait too, to keep their order. */
static void see_item(void *context, Str name, Str meta, Str json)
{
	PageItems *items = context;
	if (meta_has(meta, "part") ||
	    (items->kind.n && !str_eq(items->kind, name.n ? name : S("-"))))
		return;
	if (!items->held.n && !meta_has(meta, "continued")) {
		take(items, name, json);
		return;
	}
	HeldItem item = {0};
	buf_add(&item.name, name);
	buf_add(&item.meta, meta);
	buf_add(&item.json, json);
	PUSH(items->held, item);
}

void page_items_read(PageItems *items, Rows *rows, const StoredPage *page, Rows *fallback)
{
	rows_items(rows, page, see_item, items);
	Buf joined = {0};
	for (size_t i = 0; i < items->held.n; i++) {
		HeldItem *item = &items->held.at[i];
		bool continued = meta_has(buf_str(&item->meta), "continued");
		items->incomplete += continued && !join_details(rows, fallback, item, &joined);
		take(items, buf_str(&item->name), buf_str(continued ? &joined : &item->json));
		buf_free(&item->name);
		buf_free(&item->meta);
		buf_free(&item->json);
	}
	items->held.n = 0;
	buf_free(&joined);
}

void page_items_free(PageItems *items)
{
	buf_free(&items->url);
	buf_free(&items->data);
	free(items->held.at);
}
