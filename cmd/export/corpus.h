/*
 * The selected pages that have text, or with --unique those whose text is their own. A survey reads
 * each page once, so that what is written first can depend on what comes later.
 */
#ifndef SWIM_CORPUS_H
#define SWIM_CORPUS_H

#include "export/read_ahead.h"

typedef enum {
	PAGE_KEPT,
	PAGE_UNREADABLE, /* its body or its converter failed it, which has been reported */
	PAGE_EMPTY,
	PAGE_REFRESHES,
	PAGE_NOT_CANONICAL,
	PAGE_REPEAT,
	VERDICT_COUNT
} Verdict;

typedef struct CorpusPage {
	int64_t id; /* of its request */
	Verdict verdict;
	struct CorpusPage *stand_in; /* the page that is kept in its place, or NULL */
	char *names; /* the URL that it refreshes to, with any fragment, or else its canonical URL
		      */
	bool refreshes;
	bool is_good, is_canonical; /* it is a 2xx page; another names it as canonical */
	uint64_t text_hash;
	int64_t saved_at,
		saved_size; /* where a converter's text is in `saved`; the size may be 0 */
} CorpusPage;

typedef struct {
	Exporter *exporter;
	bool only_good;
	size_t walked;             /* by corpus_next_kept */
	ARRAY(CorpusPage *) pages; /* in the listing's order */
	Map by_id;
	int saved; /* a temporary file, so that no page is converted twice; or -1 */
	int64_t saved_size, visits;
} Corpus;

/*
 * Goes through the exporter's listing, and says on stderr how many pages it leaves out. A folder of
 * Markdown gives `watcher`, which sees each page's links and ids and must give all links one
 * target. Only 2xx pages count then, and none that is only a refresh to another of them.
 */
void corpus_survey(Corpus *corpus, Exporter *exporter, const Relinker *watcher);
/* The page with that request, or NULL if the survey did not meet it. */
CorpusPage *corpus_find(const Corpus *corpus, int64_t id);
/* Makes it the exporter's present page. Fails if a running crawl has removed it. */
bool corpus_go_to(Corpus *corpus, const CorpusPage *page);
/* Goes to each page that is kept. */
Advance corpus_next_kept;
/* As exporter_read_text, but no page is converted twice. */
bool corpus_read(Corpus *corpus);
void corpus_free(Corpus *corpus);

#endif
