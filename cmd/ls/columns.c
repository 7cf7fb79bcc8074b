#include "ls/columns.h"

#include "common/cli.h"
#include "common/reading.h"
#include "common/stored.h"
#include "record/meta.h"
#include "record/record.h"

/* Those of the row, then those of its page. */
#define COLUMN_NAMES                                                                               \
	"url,state,status,depth,parent,tries,reason,handler,args,priority,rel,method,data,"        \
	"created,updated,type,size,title,location,elapsed"
typedef enum {
	COLUMN_URL,
	COLUMN_STATE,
	COLUMN_STATUS,
	COLUMN_DEPTH,
	COLUMN_PARENT,
	COLUMN_TRIES,
	COLUMN_REASON,
	COLUMN_HANDLER,
	COLUMN_ARGS,
	COLUMN_PRIORITY,
	COLUMN_REL,
	COLUMN_METHOD,
	COLUMN_DATA,
	COLUMN_CREATED,
	COLUMN_UPDATED,
	COLUMN_TYPE,
	COLUMN_SIZE,
	COLUMN_TITLE,
	COLUMN_LOCATION,
	COLUMN_ELAPSED
} Column;

Columns columns_read(Str list)
{
	Columns columns = {0};
	while (list.n) {
		Str name = str_trim(str_cut(&list, ',')), names = S(COLUMN_NAMES);
		unsigned column = 0;
		for (; !str_eq(str_cut(&names, ','), name); column++)
			if (!names.n)
				die_usage("-o: '%.*s' is not one of " COLUMN_NAMES, FMT(name));
		PUSH(columns.chosen, column);
	}
	return columns;
}

static void add_cell_of_row(Listing *listing, const Row *row, Column column)
{
	Buf *out = &listing->out;
	const Str texts[COLUMN_TYPE] = {
		[COLUMN_URL] = row->url,       [COLUMN_STATE] = row->state,
		[COLUMN_REASON] = row->reason, [COLUMN_HANDLER] = row->handler,
		[COLUMN_ARGS] = row->args,     [COLUMN_REL] = row->rel,
		[COLUMN_METHOD] = row->method, [COLUMN_DATA] = row->data};
	if (column == COLUMN_CREATED || column == COLUMN_UPDATED)
		clock_format(out, column == COLUMN_CREATED ? row->created : row->updated);
	else if (column == COLUMN_PARENT)
		field_add(out, rows_url(listing->rows, row->parent));
	else if (column == COLUMN_STATUS && row->status >= 0)
		buf_add_int(out, row->status);
	else if (column == COLUMN_DEPTH)
		buf_add_int(out, row->depth);
	else if (column == COLUMN_TRIES)
		buf_add_int(out, row->tries);
	else if (column == COLUMN_PRIORITY)
		buf_add_int(out, row->priority);
	else
		field_add(out, texts[column]);
}

static Str title_of(Columns *columns, Listing *listing, const Row *row, const StoredPage *page)
{
	TextSource source = text_source(row, page, S(""));
	if (page->body && !rows_body(listing->rows, page, &source.body))
		listing_fault(listing, row);
	page_text_read_title(&columns->text, &source);
	return buf_str(&columns->text.title);
}

static void add_cell_of_page(Columns *columns, Listing *listing, const Row *row, Column column)
{
	Buf *out = &listing->out;
	StoredPage page = {0};
	rows_page(listing->rows, row, &page);
	if (column == COLUMN_TYPE)
		field_add(out, page.type);
	else if (column == COLUMN_TITLE)
		field_add(out, title_of(columns, listing, row, &page));
	else if (column == COLUMN_LOCATION)
		field_add(out, stored_location(row, &page, &columns->scratch));
	else if (column == COLUMN_SIZE && page.body)
		buf_add_int(out, page.size);
	else
		field_add(out, meta_text(page.meta, column == COLUMN_SIZE ? "size" : "elapsed",
					 &columns->scratch));
}

void columns_print(Columns *columns, Listing *listing, const Row *row)
{
	for (size_t i = 0; i < columns->chosen.n; i++) {
		Column column = columns->chosen.at[i];
		if (column < COLUMN_TYPE)
			add_cell_of_row(listing, row, column);
		else
			add_cell_of_page(columns, listing, row, column);
		buf_addc(&listing->out, i + 1 < columns->chosen.n ? '\t' : '\n');
	}
}

void columns_free(Columns *columns)
{
	free(columns->chosen.at);
	page_text_free(&columns->text);
	buf_free(&columns->scratch);
}
