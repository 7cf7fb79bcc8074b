/* Reading pages as --main, --markdown and the other options of text ask, for the programs that take
 * them. */
#ifndef SWIM_READING_H
#define SWIM_READING_H

#include "base/options.h"
#include "export/table.h"
#include "query/rows.h"
#include "text/text.h"

typedef struct {
	char *type; /* empty for those without one, and for all after the first few */
	int64_t pages;
} UnreadType;

typedef struct {
	const Options *options;
	TextRequest request;
	Query selector;
	PageText page;
	int64_t unmatched;        /* pages on which --content matched nothing */
	ARRAY(UnreadType) unread; /* pages of a type that has no text */
	bool compares_unread; /* set by a caller that uses their bytes, so that they go uncounted */
	Buf converted;
} TextReader;

/* Whether any option of text is given. */
bool reading_is_asked(const Options *options);
/* Dies if the options are wrong. */
TextReader *reading_start(const Options *options);
/* Reads into reader->page. If that fails, failure() says why. */
bool reading_read(TextReader *reader, const TextSource *source);
/* The rest of that, for a page on which page_text_parse has returned `ok`. */
bool reading_take(TextReader *reader, PageText *page, const TextSource *source, bool ok);
/* Says how many pages had no text, and why, and frees the reader. */
void reading_finish(TextReader *reader);

void reading_add_columns(const TextReader *reader, Table *table);
/* Sets them from a page that was read. They are null unless its body was `known`. */
void reading_set_columns(const TextReader *reader, const PageText *page, Table *table, bool known);

static inline TextSource text_source(const Row *row, const StoredPage *page, Str body)
{
	return (TextSource){row->url, page->meta, page->type, page->headers, body};
}

#endif
