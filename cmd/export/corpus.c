#include "export/corpus.h"

#include "base/io.h"
#include "base/temporary.h"
#include "common/cli.h"
#include "http/status.h"
#include "query/redirects.h"
#include "scan/scan.h"

#include <errno.h>
#include <unistd.h>

enum { VISITS_PER_FLUSH = 1024, OUTPUT_PER_FLUSH = 128 << 10 };

static bool see_link(void *context, const Mention *mention)
{
	CorpusPage *page = context;
	Url url = {.keeps_route = true};
	if (strcmp(mention->rel, "canonical") == 0 &&
	    url_parse(&url, mention->value, mention->base, S("")))
		page->names = str_dup(url_text(&url));
	url_free(&url);
	return !page->names;
}

static void find_canonical_url(Corpus *corpus, CorpusPage *page, bool converted)
{
	const Exporter *exporter = corpus->exporter;
	Url url = {0}, base = {0};
	if (url_parse(&url, exporter->row->url, NULL, S("")))
		scan_run(&(Scan){.document = converted ? &(Document){.syntax = SYNTAX_OTHER}
						       : &exporter->page_text->document,
				 .headers = exporter->page.headers,
				 .url = &url,
				 .base = &base,
				 .wanted = WANT_OTHERS,
				 .visit = see_link,
				 .context = page});
	url_free(&url);
	url_free(&base);
}

static void find_refresh(Corpus *corpus, CorpusPage *page)
{
	const Exporter *exporter = corpus->exporter;
	Buf scratch = {0}, text = {0};
	Url url = {0}, target = {0};
	Str href = html_value(
		stored_refresh(&exporter->page_text->document, exporter->page.headers), &scratch);
	page->refreshes = href.n && url_parse(&url, exporter->row->url, NULL, S("")) &&
			  url_parse(&target, href, &url, S(""));
	if (page->refreshes) {
		buf_printf(&text, "%.*s%.*s", FMT(url_text(&target)),
			   FMT(str_from(href, str_find(href, '#'))));
		page->names = buf_cstr(&text);
	}
	buf_free(&scratch);
	url_free(&url);
	url_free(&target);
}

static void save_text(Corpus *corpus, CorpusPage *page, Str text)
{
	if ((corpus->saved < 0 && (corpus->saved = temporary_file(S(""))) < 0) ||
	    !io_write(corpus->saved, text))
		die("cannot keep converted text in a temporary file: %s", failure());
	page->saved_at = corpus->saved_size;
	page->saved_size = (int64_t)text.n;
	corpus->saved_size += page->saved_size;
}

static Str id_key(const int64_t *id)
{
	return (Str){(const char *)id, sizeof *id};
}

CorpusPage *corpus_find(const Corpus *corpus, int64_t id)
{
	return map_get(&corpus->by_id, id_key(&id));
}

static bool add_next_page(void *context)
{
	Corpus *corpus = context;
	Exporter *exporter = corpus->exporter;
	while (exporter_next(exporter)) {
		CorpusPage found = {.id = exporter->row->id,
				    .is_good = status_ok(exporter->page.status)};
		if ((corpus->only_good && !found.is_good) || corpus_find(corpus, found.id))
			continue;
		CorpusPage *page = memcpy(mem_new(sizeof found), &found, sizeof found);
		PUSH(corpus->pages, page);
		map_put(&corpus->by_id, id_key(&page->id), page);
		return true;
	}
	return false;
}

static void survey_page(Corpus *corpus, bool unique, bool follows_refresh)
{
	Exporter *exporter = corpus->exporter;
	TextReader *reader = exporter->reader;
	CorpusPage *page = corpus_find(corpus, exporter->row->id);
	reader->converted.n = 0;
	bool known = exporter_read_text(exporter), converted = reader->converted.n;
	Str text = str_trim(buf_str(&exporter->page_text->text));
	page->verdict = !known && exporter->page.status ? PAGE_UNREADABLE
			: text.n                        ? PAGE_KEPT
							: PAGE_EMPTY;
	page->text_hash = str_hash(text);
	if (known && !converted && follows_refresh)
		find_refresh(corpus, page);
	if (page->verdict == PAGE_KEPT && unique && !page->names)
		find_canonical_url(corpus, page, converted);
	if (page->verdict == PAGE_KEPT && converted)
		save_text(corpus, page, buf_str(&reader->converted));
}

static int64_t canonical_of(void *corpus, int64_t id)
{
	const CorpusPage *next = corpus_find(corpus, id)->stand_in;
	return next ? next->id : 0;
}

/* The URL that a page names may redirect, or name yet another. Pages that name each other all stay.
 */
static void find_stand_ins(Corpus *corpus)
{
	for (size_t i = 0; i < corpus->pages.n; i++) {
		CorpusPage *page = corpus->pages.at[i];
		Str url = str_of(page->names);
		if (page->refreshes)
			url.n = str_find(url, '#');
		const Row *row = url.n ? redirects_follow(corpus->exporter->listing.rows, url,
							  (Str){0}, &(StoredPage){0})
				       : NULL;
		CorpusPage *target = row ? corpus_find(corpus, row->id) : NULL;
		if (target && target->is_good &&
		    (target->verdict == PAGE_KEPT || target->refreshes))
			page->stand_in = target;
	}
	ARRAY(CorpusPage *) ends = {0};
	for (size_t i = 0; i < corpus->pages.n; i++)
		PUSH(ends,
		     corpus_find(
			     corpus,
			     redirects_walk(corpus->pages.at[i]->id, canonical_of, corpus).end));
	for (size_t i = 0; i < ends.n; i++) {
		CorpusPage *page = corpus->pages.at[i];
		ends.at[i]->is_canonical |= page->stand_in != NULL;
		page->stand_in =
			ends.at[i] == page || ends.at[i]->verdict != PAGE_KEPT ? NULL : ends.at[i];
		if (page->stand_in)
			page->verdict = page->refreshes ? PAGE_REFRESHES : PAGE_NOT_CANONICAL;
	}
	free(ends.at);
}

/* Of pages with one text, a canonical one stays, or else a 2xx one, or else the first. */
static void drop_repeats(Corpus *corpus)
{
	Map by_text = {0};
	for (int rank = 2; rank >= 0; rank--) {
		for (size_t i = 0; i < corpus->pages.n; i++) {
			CorpusPage *page = corpus->pages.at[i];
			if (page->verdict != PAGE_KEPT ||
			    page->is_good + page->is_canonical != rank)
				continue;
			Str hash = {(const char *)&page->text_hash, sizeof page->text_hash};
			if ((page->stand_in = map_get(&by_text, hash)))
				page->verdict = PAGE_REPEAT;
			else
				map_put(&by_text, hash, page);
		}
	}
	map_free(&by_text, NULL);
	for (size_t i = 0; i < corpus->pages.n; i++) {
		CorpusPage *page = corpus->pages.at[i];
		if (page->stand_in && page->stand_in->verdict == PAGE_REPEAT)
			page->stand_in = page->stand_in->stand_in;
	}
}

static void report_left_out(const Corpus *corpus)
{
	static const char *const causes[VERDICT_COUNT] = {
		[PAGE_EMPTY] = "with no text",
		[PAGE_REFRESHES] = "with nothing but a refresh to another",
		[PAGE_NOT_CANONICAL] = "whose canonical URL is exported",
		[PAGE_REPEAT] = "with the same text as another"};
	int64_t counts[VERDICT_COUNT] = {0};
	for (size_t i = 0; i < corpus->pages.n; i++)
		counts[corpus->pages.at[i]->verdict]++;
	for (size_t i = PAGE_EMPTY; i < VERDICT_COUNT; i++)
		exporter_report_left_out(counts[i], causes[i]);
}

/* One text at two URLs would otherwise differ in its relative links. */
static bool blank_link(void *context, Str url, Buf *href)
{
	(void)context;
	(void)url;
	buf_addc(href, '#');
	return true;
}

void corpus_survey(Corpus *corpus, Exporter *exporter, const Relinker *watcher)
{
	*corpus = (Corpus){exporter, .only_good = watcher, .saved = -1};
	TextReader *reader = exporter->reader;
	bool unique = opt_has(exporter->options, OPT_UNIQUE);
	TextRequest request = reader->request;
	reader->request.relinker = watcher ? *watcher : (Relinker){.relink = blank_link};
	reader->request.declared = false;
	while (read_ahead_text(exporter, add_next_page, corpus))
		survey_page(corpus, unique, watcher);
	reader->request = request;
	find_stand_ins(corpus);
	if (unique)
		drop_repeats(corpus);
	report_left_out(corpus);
}

bool corpus_go_to(Corpus *corpus, const CorpusPage *page)
{
	Exporter *exporter = corpus->exporter;
	Listing *listing = &exporter->listing;
	/* Flushing also ends the read transaction, which a running crawl's log waits for. */
	if (++corpus->visits % VISITS_PER_FLUSH == 0 || listing->out.n > OUTPUT_PER_FLUSH)
		listing_flush(listing);
	exporter->row = rows_get(listing->rows, page->id);
	if (!exporter->row || !rows_page(listing->rows, exporter->row, &exporter->page))
		return false;
	exporter->request = stored_request(exporter->row);
	return true;
}

bool corpus_next_kept(void *context)
{
	Corpus *corpus = context;
	while (corpus->walked < corpus->pages.n) {
		const CorpusPage *page = corpus->pages.at[corpus->walked++];
		if (page->verdict == PAGE_KEPT && corpus_go_to(corpus, page))
			return true;
	}
	return false;
}

bool corpus_read(Corpus *corpus)
{
	Exporter *exporter = corpus->exporter;
	TextReader *reader = exporter->reader;
	const CorpusPage *page = corpus_find(corpus, exporter->row->id);
	size_t size = (size_t)page->saved_size;
	if (!size)
		return exporter_read_text(exporter);
	Buf *text = &reader->converted;
	text->n = 0;
	if (pread(corpus->saved, buf_room(text, size), size, page->saved_at) != (ssize_t)size)
		die("cannot read converted text from a temporary file: %s", strerror(errno));
	page_text_take_plain(exporter->page_text, &reader->request, (Str){text->p, size});
	return true;
}

static void free_page(void *page)
{
	free(((CorpusPage *)page)->names);
	free(page);
}

void corpus_free(Corpus *corpus)
{
	map_free(&corpus->by_id, free_page);
	free(corpus->pages.at);
	if (corpus->saved >= 0)
		close(corpus->saved);
}
