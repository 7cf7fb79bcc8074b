/* Pages as a folder of Markdown files that link to each other. */
#include "base/utf8.h"
#include "common/cli.h"
#include "export/corpus.h"
#include "export/site_copy.h"
#include "http/status.h"
#include "query/freshness.h"
#include "query/summary.h"
#include "url/percent.h"

typedef struct {
	SiteCopy copy;
	Corpus corpus;
	Url target;
	Buf file;
	Map origins; /* of the run's URLs */
	Map living;  /* the keys of pages that are not gone, although this export leaves them out */
} Writer;

static bool relink(void *context, Str url, Buf *href)
{
	Writer *writer = context;
	Str fragment = str_from(url, str_find(url, '#'));
	if (!url_parse(&writer->target, url, NULL, S("")))
		return false;
	/* A hash route that has a file of its own names no part of that file. */
	bool found = site_copy_locate(&writer->copy, &writer->target, &fragment, href);
	if (found && fragment.n && (!href_has_route(fragment) || !href->n)) {
		buf_addc(href, '#');
		percent_encode(href, str_from(fragment, 1), IN_QUERY);
	}
	return found;
}

/* YAML 1.2, 5.1 and 5.7: in double quotes, with an escape for all that is not printable. */
static void add_front_matter(Buf *out, const char *name, Str value)
{
	buf_printf(out, "%s: \"", name);
	while (value.n) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(value, &c);
		value = str_from(value, MAX(length, 1));
		if (is_control(c) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF)
			buf_printf(out, "\\u%04X", c);
		else if (c == '"' || c == '\\')
			buf_printf(out, "\\%c", (char)c);
		else
			utf8_add(out, c);
	}
	buf_add(out, S("\"\n"));
}

static Str file_text(Buf *out, const Row *row, const PageText *page)
{
	buf_set(out, S("---\n"));
	add_front_matter(out, "url", row->url);
	if (str_eq(row->method, S("POST")))
		add_front_matter(out, "data", row->data);
	add_front_matter(out, "title", buf_str(&page->title));
	for (size_t i = 0; i < METADATA_COUNT; i++)
		if (page->metadata[i].n)
			add_front_matter(out, metadata_names[i], buf_str(&page->metadata[i]));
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

/* A link to a page that --unique leaves out leads to the page that stands in for it. */
static void plan(Writer *writer)
{
	Corpus *corpus = &writer->corpus;
	Mirror *mirror = &writer->copy.mirror;
	const PageRequest *request = &corpus->exporter->request;
	for (size_t i = 0; i < corpus->pages.n; i++)
		if (corpus->pages.at[i]->verdict == PAGE_KEPT &&
		    corpus_go_to(corpus, corpus->pages.at[i]))
			site_copy_plan_page(&writer->copy);
	Buf key = {0};
	for (size_t i = 0; i < corpus->pages.n; i++) {
		const CorpusPage *page = corpus->pages.at[i];
		if (!page->stand_in || !corpus_go_to(corpus, page))
			continue;
		buf_set(&key, mirror_key(mirror, request));
		if (corpus_go_to(corpus, page->stand_in))
			mirror_plan_redirect(mirror, buf_str(&key), request, S(""));
	}
	buf_free(&key);
	site_copy_finish_plan(&writer->copy, note_row, writer);
}

static void write_page(Writer *writer, const CorpusPage *page)
{
	SiteCopy *copy = &writer->copy;
	Exporter *exporter = copy->exporter;
	TreeEntry *file = site_copy_file(copy);
	if (!file)
		return;
	copy->path = str_of(file->path);
	if (!file->written && corpus_read(&writer->corpus, page)) {
		Str text = file_text(&writer->file, exporter->row, &writer->corpus.reader->page);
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
	must(own_files_save(&mirror->own));
	report_files(removals[REMOVAL_DONE], "removed", "of pages that are gone or left out");
	report_files(removals[REMOVAL_EDITED], "kept",
		     "of pages that are gone, for having been edited");
	report_files(kept, "kept", "of an earlier export that this one does not renew");
	report_files(mirror->displaced, "gave another name to",
		     "whose own is taken by a file that swim did not write");
}

void export_markdown(Exporter *exporter)
{
	Writer writer = {.target.keeps_route = true};
	TextReader *reader = exporter->text;
	reader->request.markdown = reader->request.declared = true;
	reader->request.relinker = (Relinker){relink, &writer};
	site_copy_open(&writer.copy, exporter, OF_MARKDOWN);
	Corpus *corpus = &writer.corpus;
	corpus_survey(corpus, exporter, reader, true);
	plan(&writer);
	for (size_t i = 0; i < corpus->pages.n; i++)
		if (corpus->pages.at[i]->verdict == PAGE_KEPT &&
		    corpus_go_to(corpus, corpus->pages.at[i]))
			write_page(&writer, corpus->pages.at[i]);
	listing_flush(&exporter->listing);
	remove_gone(&writer);
	corpus_free(corpus);
	site_copy_close(&writer.copy);
	url_free(&writer.target);
	buf_free(&writer.file);
	map_free(&writer.origins, NULL);
	map_free(&writer.living, NULL);
}
