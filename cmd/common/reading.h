/* Reading pages as --main, --content and --markdown ask, for the programs that take them. */
#ifndef SWIM_READING_H
#define SWIM_READING_H

#include "base/options.h"
#include "export/table.h"
#include "query/rows.h"
#include "text/text.h"

typedef struct {
	TextRequest request;
	Query selector;
	PageText page;
	int64_t unmatched; /* pages on which --content matched nothing */
} TextReader;

/* Whether any of the three options is given. */
bool reading_is_asked(const Options *options);
/* Dies if the options are wrong. */
TextReader *reading_start(const Options *options);
/* Reads into reader->page. If that fails, failure() says why. */
bool reading_read(TextReader *reader, const TextSource *source);
/* Says on how many pages --content matched nothing, and frees the reader. */
void reading_finish(TextReader *reader);

void reading_add_columns(const TextReader *reader, Table *table);
/* Sets them from the last page read. They are null unless its body was `known`. */
void reading_set_columns(const TextReader *reader, Table *table, bool known);

static inline TextSource text_source(const Row *row, const StoredPage *page, Str body)
{
	return (TextSource){row->url, page->meta, page->type, page->headers, body};
}

#endif
