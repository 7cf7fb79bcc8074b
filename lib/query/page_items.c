#include "query/page_items.h"

#include "http/status.h"
#include "query/redirects.h"
#include "record/meta.h"
#include "state/reasons.h"

typedef struct {
	Rows *rows, *fallback;
	bool unknown; /* trouble on its site has kept a detail page from ever being read */
} Sources;

static bool read_detail(void *context, Str url, ItemVisitor *visit, void *visit_context)
{
	Sources *sources = context;
	Rows *rows = sources->rows;
	StoredPage page;
	bool found = redirects_follow(rows, url, (Str){0}, &page);
	if (sources->fallback && status_temporary(page.status))
		found = redirects_follow(rows = sources->fallback, url, (Str){0}, &page);
	const Row *row = !found || !status_ok(page.status)
				 ? rows_find_request(rows, url, S("GET"), S(""))
				 : NULL;
	sources->unknown |=
		row && (reason_is(row->reason, WHY_HOST_DOWN) || reason_has(row->reason, WITHHELD));
	if (found && status_ok(page.status))
		rows_items(rows, &page, visit, visit_context);
	return found && status_ok(page.status);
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
		Sources sources = {rows, fallback, false};
		bool whole = !continued ||
			     item_join(buf_str(&item->name), buf_str(&item->meta),
				       buf_str(&item->json), read_detail, &sources, &joined);
		items->incomplete += !whole && !sources.unknown;
		items->left_out += sources.unknown;
		if (!sources.unknown)
			take(items, buf_str(&item->name),
			     buf_str(continued ? &joined : &item->json));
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
