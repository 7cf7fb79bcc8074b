/* Pages as a folder of Markdown files that link to each other. */
#include "common/cli.h"
#include "export/corpus.h"
#include "export/front_matter.h"
#include "export/site_copy.h"
#include "http/status.h"
#include "query/freshness.h"
#include "query/summary.h"
#include "text/markdown/escaping.h"
#include "url/percent.h"

#define OVERVIEW "llms.txt"

typedef struct {
	SiteCopy copy;
	Corpus corpus;
	Url target;
	Buf file, key;
	Map linked; /* the fragments that any link has */
	Map slugs;  /* by a page and an id in it: the anchor of that heading, where it is not the id
		     */
	Map origins; /* of the run's URLs */
	Map living;  /* the keys of pages that are not gone, although this export leaves them out */
} Writer;

/* The survey of the pages calls the next two, and the writing of each the two after them. */

static bool note_link(void *context, Str url, Buf *href)
{
	Writer *writer = context;
	str_cut(&url, '#');
	writer->key.n = 0;
	percent_decode(&writer->key, url);
	map_put(&writer->linked, buf_str(&writer->key), writer);
	buf_addc(href, '#');
	return true;
}

static Str slug_key(Writer *writer, int64_t request, Str id)
{
	buf_set(&writer->key, (Str){(const char *)&request, sizeof request});
	percent_decode(&writer->key, id);
	return buf_str(&writer->key);
}

static bool note_id(void *context, Str id, Str slug)
{
	Writer *writer = context;
	if (slug.n && !str_eq(id, slug)) {
		Str key = slug_key(writer, writer->copy.exporter->row->id, id);
		free(map_get(&writer->slugs, key));
		map_put(&writer->slugs, key, str_dup(slug));
	}
	return false;
}

static bool relink(void *context, Str url, Buf *href)
{
	Writer *writer = context;
	Str fragment = str_from(url, str_find(url, '#'));
	const TreeEntry *file =
		url_parse(&writer->target, url, NULL, S(""))
			? site_copy_locate(&writer->copy, &writer->target, &fragment, href)
			: NULL;
	/* A hash route that has a file of its own names no part of that file. */
	if (file && fragment.n && (!href_has_route(fragment) || !href->n)) {
		Str id = str_from(fragment, 1);
		const char *slug = map_get(&writer->slugs, slug_key(writer, file->request, id));
		buf_addc(href, '#');
		percent_encode(href, slug ? str_of(slug) : id, IN_QUERY);
	}
	return file;
}

static bool is_linked(void *context, Str id, Str slug)
{
	(void)slug;
	return map_get(&((Writer *)context)->linked, id);
}

static Str file_text(Buf *out, const Row *row, const PageText *page)
{
	buf_set(out, S("---\n"));
	front_matter_add(out, "url", row->url);
	if (str_eq(row->method, S("POST")))
		front_matter_add(out, "data", row->data);
	front_matter_add(out, "title", buf_str(&page->title));
	for (size_t i = 0; i < METADATA_COUNT; i++)
		if (page->metadata[i].n)
			front_matter_add(out, metadata_names[i], buf_str(&page->metadata[i]));
	buf_add(out, S("---\n\n"));
	buf_add(out, buf_str(&page->text));
	if (!str_ends(buf_str(out), S("\n")))
		buf_addc(out, '\n');
	return buf_str(out);
}

static void note_row(void *context, const Row *row, const StoredPage *stored)
{
	Writer *writer = context;
	Mirror *mirror = &writer->copy.mirror;
	PageRequest request = stored_request(row);
	Str key = mirror_key(mirror, &request);
	if (!key.n)
		return;
	map_put(&writer->origins, url_origin(&mirror->url), writer);
	const CorpusPage *page = corpus_find(&writer->corpus, row->id);
	bool unknown = status_temporary(stored->status) && !str_eq(row->state, S("skipped"));
	if (page ? page->verdict == PAGE_UNREADABLE : status_ok(stored->status) || unknown)
		map_put(&writer->living, key, writer);
}

/* A link to a page that is left out leads to the page that stands in for it. */
static void plan(Writer *writer)
{
	Corpus *corpus = &writer->corpus;
	Mirror *mirror = &writer->copy.mirror;
	const PageRequest *request = &corpus->exporter->request;
	while (corpus_next_kept(corpus))
		site_copy_plan_page(&writer->copy);
	corpus->walked = 0;
	Buf key = {0};
	for (size_t i = 0; i < corpus->pages.n; i++) {
		const CorpusPage *page = corpus->pages.at[i];
		if (!page->stand_in || !corpus_go_to(corpus, page))
			continue;
		buf_set(&key, mirror_key(mirror, request));
		Str url = str_of(page->refreshes ? page->names : "");
		if (corpus_go_to(corpus, page->stand_in))
			mirror_plan_redirect(mirror, buf_str(&key), request,
					     str_from(url, str_find(url, '#')));
	}
	buf_free(&key);
	site_copy_finish_plan(&writer->copy, note_row, writer);
}

static void write_page(Writer *writer)
{
	SiteCopy *copy = &writer->copy;
	Exporter *exporter = copy->exporter;
	TreeEntry *file = site_copy_file(copy);
	if (!file)
		return;
	copy->path = str_of(file->path);
	if (!file->written && corpus_read(&writer->corpus)) {
		Str text = file_text(&writer->file, exporter->row, exporter->page_text);
		file->written = own_files_write(&copy->mirror.own, copy->path, text);
		if (!file->written)
			exporter_write_fault(exporter, &copy->mirror.folder);
	}
	if (file->written)
		exporter_print_path(exporter, copy->path);
	else
		own_files_keep(&copy->mirror.own, copy->path);
}

/* A page is gone only if a finished run of its site says so. Another crawl may share the folder. */
static bool is_gone(Writer *writer, Str key)
{
	return !map_get(&writer->living, key) && url_parse(&writer->target, key, NULL, S("")) &&
	       map_get(&writer->origins, url_origin(&writer->target));
}

static void report_files(int64_t count, const char *done, const char *which)
{
	if (count)
		report("%s %lld file%s %s", done, (long long)count, count == 1 ? "" : "s", which);
}

static void remove_gone(Writer *writer)
{
	Mirror *mirror = &writer->copy.mirror;
	Listing *listing = &writer->copy.exporter->listing;
	Counts counts;
	must(state_counts(listing->state, &counts));
	bool is_whole = !counts_left(&counts) || passes_at(&listing->passes, listing->pass);
	int64_t kept = 0, removals[REMOVAL_FAILED + 1] = {0};
	for (Str rest = buf_str(&mirror->list); rest.n;) {
		Str key = str_cut(&rest, '\t'), path = str_cut(&rest, '\n');
		if (!is_whole || !is_gone(writer, key))
			kept += own_files_keep(&mirror->own, path);
	}
	for (Str rest = buf_str(&mirror->list); str_cut(&rest, '\t'), rest.n;) {
		Removal removal = own_files_remove(&mirror->own, str_cut(&rest, '\n'));
		removals[removal]++;
		if (removal == REMOVAL_FAILED)
			listing_fault(listing, NULL);
	}
	report_files(removals[REMOVAL_DONE], "removed", "of pages that are gone or left out");
	report_files(removals[REMOVAL_EDITED], "kept",
		     "of pages that are gone, for having been edited");
	report_files(kept, "kept", "of an earlier export that this one does not renew");
	report_files(mirror->displaced, "gave another name to",
		     "whose own is taken by a file that swim did not write");
}

/* Appends a field of a file's front matter as Markdown's text, after `prefix`, if it has that. */
static bool add_field(Writer *writer, Buf *out, const char *prefix, const char *name)
{
	Str value = front_matter_get(buf_str(&writer->file), name, &writer->key);
	if (value.n) {
		buf_add(out, str_of(prefix));
		markdown_add_text(out, value, prefix[0] == '\n' ? AT_LINE_START : MID_LINE, false);
	}
	return value.n;
}

/* In the form of llmstxt.org. It is made from the files, since earlier exports wrote some of them.
 */
static void write_overview(Writer *writer)
{
	Mirror *mirror = &writer->copy.mirror;
	Buf text = {0};
	Map listed = {0};
	for (Str rest = buf_str(&mirror->list); str_cut(&rest, '\t'), rest.n;) {
		Str path = str_cut(&rest, '\n');
		if (map_get(&listed, path) || own_files_is_foreign(&mirror->own, path) ||
		    folder_read(&mirror->folder, path, &writer->file) != FOUND_FILE)
			continue;
		map_put(&listed, path, writer);
		if (!text.n) {
			if (!add_field(writer, &text, "# ", "title"))
				add_field(writer, &text, "# ", "url");
			add_field(writer, &text, "\n\n> ", "description");
			buf_add(&text, S("\n\n## Pages\n\n"));
		}
		buf_add(&text, S("- ["));
		if (!add_field(writer, &text, "", "title"))
			add_field(writer, &text, "", "url");
		buf_add(&text, S("]("));
		mirror_add_href(&text, S(""), path);
		buf_addc(&text, ')');
		add_field(writer, &text, ": ", "description");
		buf_addc(&text, '\n');
	}
	if (!text.n)
		own_files_remove(&mirror->own, S(OVERVIEW));
	else if (own_files_is_foreign(&mirror->own, S(OVERVIEW)))
		report("%s/" OVERVIEW " is left as it is, since swim did not write it",
		       mirror->folder.path);
	else if (!own_files_write(&mirror->own, S(OVERVIEW), buf_str(&text)))
		listing_fault(&writer->copy.exporter->listing, NULL);
	buf_free(&text);
	map_free(&listed, NULL);
}

void export_markdown(Exporter *exporter)
{
	Writer writer = {.target.keeps_route = true};
	TextReader *reader = exporter->reader;
	reader->request.markdown = reader->request.declared = true;
	reader->request.relinker = (Relinker){relink, is_linked, &writer};
	site_copy_open(&writer.copy, exporter, OF_MARKDOWN);
	Corpus *corpus = &writer.corpus;
	corpus_survey(corpus, exporter, &(Relinker){note_link, note_id, &writer});
	if (!corpus->pages.n)
		report("no 2xx page is selected, so there is no text to write");
	plan(&writer);
	while (read_ahead_text(exporter, corpus_next_kept, corpus))
		write_page(&writer);
	listing_flush(&exporter->listing);
	remove_gone(&writer);
	write_overview(&writer);
	must(own_files_save(&writer.copy.mirror.own));
	corpus_free(corpus);
	site_copy_close(&writer.copy);
	url_free(&writer.target);
	buf_free(&writer.file);
	buf_free(&writer.key);
	map_free(&writer.linked, NULL);
	map_free(&writer.slugs, free);
	map_free(&writer.origins, NULL);
	map_free(&writer.living, NULL);
}
