#include "common/reading.h"

#include "common/cli.h"

static const char *const metadata_columns[METADATA_COUNT] = {"author", "published", "language",
							     "description"};

bool reading_is_asked(const Options *options)
{
	return opt_has(options, OPT_MAIN) || opt_has(options, OPT_CONTENT) ||
	       opt_has(options, OPT_MARKDOWN);
}

TextReader *reading_start(const Options *options)
{
	if (opt_has(options, OPT_MAIN) && opt_has(options, OPT_CONTENT))
		die_usage("give --main to have the content found, or --content to say where it is, "
			  "not both");
	TextReader *reader = mem_new(sizeof *reader);
	reader->request = (TextRequest){.main = opt_has(options, OPT_MAIN),
					.markdown = opt_has(options, OPT_MARKDOWN),
					.declared = reading_is_asked(options)};
	if (opt_has(options, OPT_CONTENT)) {
		if (!query_compile(&reader->selector, opt_str(options, OPT_CONTENT)))
			die_usage("--content '%s': %s", opt_text(options, OPT_CONTENT), failure());
		reader->request.content = &reader->selector;
	}
	return reader;
}

bool reading_read(TextReader *reader, const TextSource *source)
{
	bool ok = page_text_read(&reader->page, &reader->request, source);
	reader->unmatched += reader->page.unmatched && source->body.n;
	return ok || (reader->request.content && fail("--content: %s", failure()));
}

void reading_finish(TextReader *reader)
{
	if (reader->unmatched)
		report("--content matched nothing on %lld %s", (long long)reader->unmatched,
		       reader->unmatched == 1 ? "page" : "pages");
	query_free(&reader->selector);
	page_text_free(&reader->page);
	free(reader);
}

void reading_add_columns(const TextReader *reader, Table *table)
{
	table_add_columns(table, S("title text"));
	for (size_t i = 0; reader->request.declared && i < METADATA_COUNT; i++)
		table_add_column(table, str_of(metadata_columns[i]));
}

void reading_set_columns(const TextReader *reader, Table *table, bool known)
{
	const PageText *page = &reader->page;
	(known ? table_set : table_set_or_null)(table, S("title"), buf_str(&page->title));
	(known ? table_set : table_set_or_null)(table, S("text"), buf_str(&page->text));
	for (size_t i = 0; reader->request.declared && i < METADATA_COUNT; i++)
		table_set_or_null(table, str_of(metadata_columns[i]), buf_str(&page->metadata[i]));
}
