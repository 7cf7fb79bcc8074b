#include "export/read_ahead.h"

#include "common/cli.h"
#include "common/converter.h"
#include "record/record.h"

static void hold(HeldPage *held, const Row *row, const StoredPage *page)
{
	held->row = (Row){.id = row->id,
			  .depth = row->depth,
			  .url = row->url,
			  .method = row->method,
			  .data = row->data,
			  .content_type = row->content_type};
	held->page = *page;
	Str *texts[] = {&held->row.url,          &held->row.method, &held->row.data,
			&held->row.content_type, &held->page.type,  &held->page.meta,
			&held->page.headers};
	held->text.n = held->body.n = 0;
	for (size_t i = 0; i < COUNT(texts); i++)
		buf_add(&held->text, *texts[i]);
	Str rest = buf_str(&held->text);
	for (size_t i = 0; i < COUNT(texts); i++) {
		*texts[i] = str_upto(rest, texts[i]->n);
		rest = str_from(rest, texts[i]->n);
	}
}

static void present(Exporter *exporter, const HeldPage *held)
{
	exporter->row = &held->row;
	exporter->page = held->page;
	exporter->request = stored_request(&held->row);
}

void *read_ahead(Exporter *exporter, const PageWork *work, Advance *advance, void *context)
{
	if (!exporter->workers)
		exporter->workers = workers_start(&work->kind, workers_cores());
	HeldPage *held;
	while ((held = workers_vacancy(exporter->workers)) &&
	       (advance ? advance(context) : exporter_next(exporter))) {
		hold(held, exporter->row, &exporter->page);
		present(exporter, held);
		work->load(exporter, held);
		workers_give(exporter->workers, held->body.n);
	}
	if ((held = workers_take(exporter->workers)))
		present(exporter, held);
	return exporter->task = held;
}

void held_page_free(HeldPage *held)
{
	buf_free(&held->text);
	buf_free(&held->body);
}

typedef struct {
	HeldPage held;
	bool known; /* its body could be read */
	TextRequest request;
	PageText page;
	Buf fault; /* why it could not be parsed */
} TextTask;

static TextSource source_of(const HeldPage *held)
{
	return text_source(&held->row, &held->page, buf_str(&held->body));
}

static bool add_piece(void *out, Str piece)
{
	buf_add(out, piece);
	return true;
}

static void load_text(Exporter *exporter, void *argument)
{
	TextTask *task = argument;
	const StoredPage *page = &exporter->page;
	PageBody body = {0};
	task->request = exporter->reader->request;
	/* A document for --convert is often a large file. */
	task->known = converter_for(exporter->options, page->type, true) &&
				      meta_int(page->meta, "size", 0) <= (int64_t)BODY_LIMIT
			      ? exporter_content(exporter, &body)
			      : exporter_body(exporter, &body.bytes);
	if (task->known && !page_body_read(&body, add_piece, &task->held.body)) {
		listing_fault(&exporter->listing, exporter->row);
		task->known = false;
		task->held.body.n = 0;
	}
	page_body_close(&body);
}

static void parse_text(void *argument)
{
	TextTask *task = argument;
	TextSource source = source_of(&task->held);
	buf_set(&task->fault,
		page_text_parse(&task->page, &task->request, &source) ? S("") : str_of(failure()));
}

static void clear_text(void *argument)
{
	TextTask *task = argument;
	held_page_free(&task->held);
	page_text_free(&task->page);
	buf_free(&task->fault);
}

bool read_ahead_text(Exporter *exporter, Advance *advance, void *context)
{
	static const PageWork work = {{sizeof(TextTask), parse_text, clear_text}, load_text};
	TextTask *task = read_ahead(exporter, &work, advance, context);
	exporter->page_text = task ? &task->page : NULL;
	return task;
}

bool exporter_read_text(Exporter *exporter)
{
	TextTask *task = exporter->task;
	TextSource source = source_of(&task->held);
	bool parsed = !task->fault.n || fail("%.*s", FMT(task->fault));
	bool ok = reading_take(exporter->reader, &task->page, &source, parsed);
	if (!ok)
		listing_fault(&exporter->listing, exporter->row);
	return task->known && ok;
}
