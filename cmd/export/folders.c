/* Pages as a tree of files: as they came, or as a mirror that a browser can use. */
#include "common/cli.h"
#include "export/files.h"
#include "export/mirror/mirror_index.h"
#include "export/mirror/rewrite.h"
#include "export/site_copy.h"
#include "http/headers.h"
#include "http/status.h"
#include "query/redirects.h"
#include "record/meta.h"

static bool has_content(const StoredPage *page)
{
	return status_ok(page->status) && (page->body || meta_has(page->meta, "file"));
}

void export_files(Exporter *exporter)
{
	Folder folder;
	Files files = {0};
	Buf name = {0};
	must(folder_open(&folder, opt_text(exporter->options, OPT_FOLDER)));
	while (exporter_next(exporter))
		if (has_content(&exporter->page))
			files_plan(&files, &exporter->request, exporter_file_name(exporter, &name),
				   exporter_content_id(exporter));
	bool planned = !exporter->listing.faulty;
	listing_rewind(&exporter->listing);
	while (planned && exporter_next(exporter)) {
		PageBody content;
		Str path;
		if (!status_ok(exporter->page.status) || !exporter_content(exporter, &content))
			continue;
		if (files_name(&files, &exporter->request, exporter_file_name(exporter, &name),
			       exporter_content_id(exporter), &path) &&
		    folder_write(&folder, path, &content, 0))
			exporter_print_path(exporter, path);
		else
			exporter_write_fault(exporter, &folder);
		page_body_close(&content);
	}
	files_free(&files);
	buf_free(&name);
	folder_close(&folder);
}

typedef struct {
	SiteCopy copy;
	MirrorIndex index;
	Rewriter rewriter;
	/* A second connection reads SVG files, since the listing's is in the middle of a page. */
	State *svg_state;
	Rows *svg_rows;
} Copier;

static bool locate(void *copier, Url *target, Str *fragment, Buf *href)
{
	return site_copy_locate(&((Copier *)copier)->copy, target, fragment, href);
}

static bool locate_folder(void *copier, const Url *target, Buf *href)
{
	SiteCopy *copy = &((Copier *)copier)->copy;
	Str path = mirror_find_folder(&copy->mirror, target);
	if (path.n)
		mirror_add_href(href, copy->path, path);
	return path.n;
}

static bool load_svg(void *context, const Url *url, Buf *text)
{
	Copier *copier = context;
	if (!copier->svg_state) {
		must((copier->svg_state = state_open(copier->copy.exporter->options, STATE_PEEK)));
		copier->svg_rows = exporter_all_rows(copier->copy.exporter, copier->svg_state);
	}
	StoredPage page;
	Str body;
	bool found = redirects_follow(copier->svg_rows, url_resource(url), (Str){0}, &page) &&
		     status_ok(page.status) && rows_body(copier->svg_rows, &page, &body);
	if (found) {
		Document document = {0};
		document_read(&document, page.type, page.headers, body);
		found = document.syntax == SYNTAX_XML;
		buf_set(text, found ? document.text : S(""));
		buf_free(&document.decoded);
	}
	rows_pause(copier->svg_rows);
	return found;
}

static void note_seed(void *index, const Row *row, const StoredPage *page)
{
	(void)page;
	PageRequest request = stored_request(row);
	if (row->seed && !row->parent && (!row->rel.n || str_eq(row->rel, S("archive"))))
		mirror_index_add_seed(index, &request);
}

static bool write_copy(Copier *copier, TreeEntry *file)
{
	SiteCopy *copy = &copier->copy;
	Exporter *exporter = copy->exporter;
	const StoredPage *page = &exporter->page;
	PageBody content;
	if (!exporter_content(exporter, &content))
		return false;
	copy->path = str_of(file->path);
	if (!content.path)
		content.bytes = rewrite_page(&copier->rewriter,
					     &(Original){exporter->row->url, page->meta, page->type,
							 page->headers, content.bytes});
	Millis modified = header_date(headers_get(page->headers, S("Last-Modified")));
	file->written = folder_write(&copy->mirror.folder, copy->path, &content, MAX(modified, 0));
	if (!file->written)
		exporter_write_fault(exporter, &copy->mirror.folder);
	page_body_close(&content);
	return file->written;
}

static void write_copies(Copier *copier)
{
	Exporter *exporter = copier->copy.exporter;
	while (exporter_next(exporter)) {
		PageBody none;
		if (!has_content(&exporter->page)) {
			if (status_ok(exporter->page.status))
				exporter_content(exporter, &none); /* says why it has none */
			continue;
		}
		TreeEntry *file = site_copy_file(&copier->copy);
		if (file && (file->written || write_copy(copier, file))) {
			mirror_index_add_page(&copier->index, exporter->row->url, file);
			exporter_print_path(exporter, str_of(file->path));
		}
	}
}

void export_mirror(Exporter *exporter)
{
	Copier copier = {.index.mirror = &copier.copy.mirror,
			 .rewriter = {locate, locate_folder, &copier,
				      .sprites = {.load = load_svg, .context = &copier}}};
	site_copy_open(&copier.copy, exporter, OF_PAGES);
	while (exporter_next(exporter))
		if (has_content(&exporter->page))
			site_copy_plan_page(&copier.copy);
	if (!exporter->listing.faulty) {
		site_copy_finish_plan(&copier.copy, note_seed, &copier.index);
		write_copies(&copier);
		must(mirror_index_write(&copier.index));
	}
	if (copier.rewriter.routed)
		report("took the scripts out of %lld page%s whose router would not find the copy",
		       (long long)copier.rewriter.routed, copier.rewriter.routed == 1 ? "" : "s");
	if (copier.svg_state) {
		must(rows_close(copier.svg_rows));
		state_close(copier.svg_state);
	}
	mirror_index_free(&copier.index);
	rewriter_free(&copier.rewriter);
	site_copy_close(&copier.copy);
}
