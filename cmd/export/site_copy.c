#include "export/site_copy.h"

#include "common/cli.h"
#include "html/document.h"
#include "http/status.h"
#include "query/redirects.h"
#include "url/normal.h"

void site_copy_open(SiteCopy *copy, Exporter *exporter, MirrorKind kind)
{
	*copy = (SiteCopy){.exporter = exporter};
	must(state_settings(exporter->listing.state, &copy->settings));
	must(mirror_open(&copy->mirror, opt_text(exporter->options, OPT_FOLDER), kind));
}

void site_copy_close(SiteCopy *copy)
{
	mirror_close(&copy->mirror);
	options_free(&copy->settings);
}

void site_copy_plan_page(SiteCopy *copy)
{
	Exporter *exporter = copy->exporter;
	const StoredPage *page = &exporter->page;
	Str type = page->type, body;
	/* A page that names no type is HTML if it starts like HTML, as it was when it was crawled.
	 */
	if (!type.n && page->body && rows_body(exporter->listing.rows, page, &body)) {
		Document document = {0};
		document_read(&document, type, page->headers, body);
		type = document_is_html(&document) ? S("text/html") : type;
		buf_free(&document.decoded);
	}
	Buf name = {0};
	TreeEntry *file = mirror_plan_page(&copy->mirror, &exporter->request, type,
					   exporter_file_name(exporter, &name),
					   exporter_content_id(exporter));
	if (file)
		file->request = exporter->row->id;
	buf_free(&name);
}

void site_copy_finish_plan(SiteCopy *copy,
			   void (*visit)(void *context, const Row *row, const StoredPage *page),
			   void *context)
{
	listing_rewind(&copy->exporter->listing);
	Rows *rows = exporter_all_rows(copy->exporter, copy->exporter->listing.state);
	Buf key = {0}, fragment = {0};
	for (const Row *row; (row = rows_next(rows));) {
		StoredPage page;
		if (!rows_page(rows, row, &page))
			page = (StoredPage){0};
		visit(context, row, &page);
		if (page.status / 100 != 3)
			continue;
		PageRequest request = stored_request(row);
		buf_set(&key, mirror_key(&copy->mirror, &request));
		fragment.n = 0;
		if (!(row = redirects_end(rows, row, &page, &fragment)) || !status_ok(page.status))
			continue;
		request = stored_request(row);
		mirror_plan_redirect(&copy->mirror, buf_str(&key), &request, buf_str(&fragment));
	}
	buf_free(&key);
	buf_free(&fragment);
	must(rows_close(rows) && mirror_save_plan(&copy->mirror));
}

TreeEntry *site_copy_file(SiteCopy *copy)
{
	return mirror_find(&copy->mirror, mirror_key(&copy->mirror, &copy->exporter->request),
			   &(Str){0});
}

const TreeEntry *site_copy_locate(SiteCopy *copy, Url *target, Str *fragment, Buf *href)
{
	/* A link must be spelled as the crawl spelled it to be found. */
	EACH_OPTION (use, &copy->settings, OPT_STRIP_PARAM)
		url_strip_param(target, str_of(use->value));
	const TreeEntry *file = mirror_find_url(&copy->mirror, target, fragment);
	if (file && !(fragment->n && file->path == copy->path.p))
		mirror_add_href(href, copy->path, str_of(file->path));
	return file;
}
