/* Pages as a tree of files: as they came, or as a mirror that a browser can use. */
#include "common/cli.h"
#include "common/redirects.h"
#include "export/exporter.h"
#include "export/files.h"
#include "export/mirror/mirror.h"
#include "export/mirror/mirror_index.h"
#include "export/mirror/rewrite.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/meta.h"
#include "record/record.h"
#include "url/normal.h"

static bool has_content(const StoredPage *page)
{
	return status_ok(page->status) && (page->body || meta_has(page->meta, "file"));
}

/* Bodies that are stored once have one number. A large file's is made from its hash. */
static int64_t content_id(const StoredPage *page)
{
	Str meta = page->meta, hash = {0};
	meta_next(&meta, "sha256", &hash);
	return page->body ? page->body : (int64_t)(str_hash(hash) >> 2 | (uint64_t)1 << 62);
}

static void print_path(Exporter *exporter, Str path)
{
	Buf *out = &exporter->listing.out;
	field_add(out, exporter->row->url);
	record_add(out, path);
	buf_addc(out, '\n');
}

void export_files(Exporter *exporter)
{
	Folder folder;
	Files files = {0};
	must(folder_open(&folder, opt_text(exporter->options, OPT_FOLDER)));
	while (exporter_next(exporter))
		if (has_content(&exporter->page))
			files_plan(&files, &exporter->request, content_id(&exporter->page));
	bool planned = !exporter->listing.faulty;
	listing_rewind(&exporter->listing);
	while (planned && exporter_next(exporter)) {
		PageBody content;
		Str path;
		if (!status_ok(exporter->page.status) || !exporter_content(exporter, &content))
			continue;
		if (files_name(&files, &exporter->request, content_id(&exporter->page), &path) &&
		    folder_write(&folder, path, &content, 0))
			print_path(exporter, path);
		else
			listing_fault(&exporter->listing, exporter->row);
		page_body_close(&content);
	}
	files_free(&files);
	folder_close(&folder);
}

typedef struct {
	Exporter *exporter;
	Mirror mirror;
	Rewriter rewriter;
	Options settings; /* the run's */
	Str path;         /* of the file being written */
} Copier;

static bool locate(void *context, Url *target, Str *fragment, Buf *href)
{
	Copier *copier = context;
	/* A link must be spelled as the crawl spelled it to be found. */
	EACH_OPTION (use, &copier->settings, OPT_STRIP_PARAM)
		url_strip_param(target, str_of(use->value));
	const TreeEntry *file = mirror_find_url(&copier->mirror, target, fragment);
	if (file && !(fragment->n && file->path == copier->path.p))
		mirror_add_href(href, copier->path, str_of(file->path));
	return file;
}

/* A page that names no type is HTML if it starts like HTML, as it was when it was crawled. */
static Str type_of(Copier *copier)
{
	const StoredPage *page = &copier->exporter->page;
	Document *document = &copier->rewriter.document;
	Str body;
	if (page->type.n || !page->body || !rows_body(copier->exporter->listing.rows, page, &body))
		return page->type;
	document->default_charset = S("");
	document_read(document, page->type, page->headers, body);
	return document_is_html(document) ? S("text/html") : page->type;
}

static void plan_pages(Copier *copier)
{
	Exporter *exporter = copier->exporter;
	while (exporter_next(exporter))
		if (has_content(&exporter->page))
			mirror_plan_page(&copier->mirror, &exporter->request, type_of(copier),
					 content_id(&exporter->page));
}

/* Links go through all of the run's redirects, whichever pages are selected. */
static void plan_redirects(Copier *copier, MirrorIndex *index)
{
	Rows *rows = rows_open(copier->exporter->listing.state, &(Options){0});
	must(rows);
	Buf key = {0}, fragment = {0};
	StoredPage page;
	for (const Row *row; (row = rows_next(rows));) {
		PageRequest request = stored_request(row);
		if (row->seed && !row->parent && !row->rel.n)
			mirror_index_add_seed(index, &request);
		if (status_ok(row->status) || !rows_page(rows, row, &page) ||
		    page.status / 100 != 3)
			continue;
		buf_set(&key, mirror_key(&copier->mirror, &request));
		fragment.n = 0;
		if (!(row = redirects_end(rows, row, &page, &fragment)) || !status_ok(page.status))
			continue;
		request = stored_request(row);
		mirror_plan_redirect(&copier->mirror, buf_str(&key), &request, buf_str(&fragment));
	}
	buf_free(&key);
	buf_free(&fragment);
	must(rows_close(rows));
}

static bool write_copy(Copier *copier, TreeEntry *file)
{
	Exporter *exporter = copier->exporter;
	const StoredPage *page = &exporter->page;
	PageBody content;
	if (!exporter_content(exporter, &content))
		return false;
	copier->path = str_of(file->path);
	if (!content.path)
		content.bytes = rewrite_page(&copier->rewriter,
					     &(Original){exporter->row->url, page->meta, page->type,
							 page->headers, content.bytes});
	Millis modified = header_date(headers_get(page->headers, S("Last-Modified")));
	file->written =
		folder_write(&copier->mirror.folder, copier->path, &content, MAX(modified, 0));
	if (!file->written)
		listing_fault(&exporter->listing, exporter->row);
	page_body_close(&content);
	return file->written;
}

static void write_copies(Copier *copier, MirrorIndex *index)
{
	Exporter *exporter = copier->exporter;
	while (exporter_next(exporter)) {
		PageBody none;
		if (!has_content(&exporter->page)) {
			if (status_ok(exporter->page.status))
				exporter_content(exporter, &none); /* says why it has none */
			continue;
		}
		/* A page that a running crawl has added since the plan has no file. */
		TreeEntry *file =
			mirror_find(&copier->mirror,
				    mirror_key(&copier->mirror, &exporter->request), &(Str){0});
		if (file && (file->written || write_copy(copier, file))) {
			mirror_index_add_page(index, exporter->row->url, file);
			print_path(exporter, str_of(file->path));
		}
	}
}

void export_mirror(Exporter *exporter)
{
	Copier copier = {exporter, .rewriter = {.locate = locate, .context = &copier}};
	MirrorIndex index = {.mirror = &copier.mirror};
	must(state_settings(exporter->listing.state, &copier.settings));
	must(mirror_open(&copier.mirror, opt_text(exporter->options, OPT_FOLDER)));
	plan_pages(&copier);
	listing_rewind(&exporter->listing);
	if (!exporter->listing.faulty) {
		plan_redirects(&copier, &index);
		must(mirror_save_plan(&copier.mirror));
		write_copies(&copier, &index);
		must(mirror_index_write(&index));
	}
	mirror_index_free(&index);
	rewriter_free(&copier.rewriter);
	mirror_close(&copier.mirror);
	options_free(&copier.settings);
}
