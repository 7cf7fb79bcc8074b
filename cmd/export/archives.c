/* Pages as a WARC file, alone or within a WACZ. */
#include "common/cli.h"
#include "export/read_ahead.h"
#include "export/wacz.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "http/status.h"

typedef struct {
	HeldPage held;
	WarcPage record;
	Warc *warc;
	Buf packed; /* its records, unless its body is a large file */
	bool is_entry_point;
	PageText text;
} Packing;

static void load_record(Exporter *exporter, Packing *task, bool prefer_as_sent)
{
	const StoredPage *page = &exporter->page;
	WarcPage *record = &task->record;
	*record = (WarcPage){.request = exporter->request,
			     .meta = page->meta,
			     .headers = page->headers,
			     .fetched = page->fetched,
			     .status = page->status};
	/* For a body that cannot be read, exporter_content says why. */
	record->bodiless = !(page->body && prefer_as_sent &&
			     rows_body_as_sent(exporter->listing.rows, page, &record->body.bytes,
					       &record->as_sent)) &&
			   !exporter_content(exporter, &record->body);
	record->body.bytes = buf_set(&task->held.body, record->body.bytes);
	task->warc = task->warc ? task->warc : warc_new();
}

static void load_for_warc(Exporter *exporter, void *task)
{
	load_record(exporter, task, true);
}

static void load_for_wacz(Exporter *exporter, void *argument)
{
	Packing *task = argument;
	const StoredPage *page = &exporter->page;
	Str body, coding = headers_get(page->headers, S("Content-Encoding"));
	/* A reader would open such a page, rather than another page load it. */
	task->is_entry_point =
		status_ok(page->status) && page->body && !exporter->request.method.n &&
		!meta_has(page->meta, "captured") &&
		(media_type_is_html(page->type) || str_eq(page->type, S("application/pdf"))) &&
		rows_body(exporter->listing.rows, page, &body);
	if (task->is_entry_point) {
		TextSource source = text_source(exporter->row, page, body);
		page_text_read_title(&task->text, &source);
	}
	/* ReplayWeb.page undoes no other coding. */
	load_record(exporter, task, !coding.n || str_listed(S("gzip br"), ' ', coding));
}

static bool add_records(Packing *task, Buf *out)
{
	warc_add_request(task->warc, &task->record, out);
	return warc_add_page(task->warc, &task->record, out);
}

static void pack(void *argument)
{
	Packing *task = argument;
	task->packed.n = 0;
	if (!task->record.body.path)
		add_records(task, &task->packed);
}

static void clear(void *argument)
{
	Packing *task = argument;
	held_page_free(&task->held);
	warc_free(task->warc);
	buf_free(&task->packed);
	page_text_free(&task->text);
}

/* A large file is packed only now, since `drain` must empty `out` meanwhile. */
static void write_records(Packing *task, Buf *out, void (*drain)(void *context), void *context)
{
	buf_add(out, buf_str(&task->packed));
	warc_set_drain(task->warc, drain, context);
	must(!task->record.body.path || add_records(task, out));
	page_body_close(&task->record.body);
}

static void flush(void *listing)
{
	listing_flush(listing);
}

void export_warc(Exporter *exporter)
{
	static const PageWork work = {{sizeof(Packing), pack, clear}, load_for_warc};
	warc_add_info(&exporter->listing.out);
	for (Packing *task; (task = read_ahead(exporter, &work, NULL, NULL));)
		write_records(task, &exporter->listing.out, flush, &exporter->listing);
}

void export_wacz(Exporter *exporter)
{
	static const PageWork work = {{sizeof(Packing), pack, clear}, load_for_wacz};
	const StoredPage *page = &exporter->page;
	Wacz *wacz = wacz_begin(&exporter->listing);
	for (Packing *task; (task = read_ahead(exporter, &work, NULL, NULL));) {
		if (task->is_entry_point)
			wacz_list_page(wacz, exporter->row->url, buf_str(&task->text.title),
				       page->fetched);
		write_records(task, wacz_records(wacz), wacz_drain, wacz);
		wacz_index(wacz, &task->record, page->type, warc_last_entry(task->warc));
	}
	listing_flush(&exporter->listing);
	wacz_finish(wacz);
}
