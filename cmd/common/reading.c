#include "common/reading.h"

#include "common/cli.h"
#include "common/converter.h"

static bool adds_metadata(const Options *options)
{
	return opt_has(options, OPT_MAIN) || opt_has(options, OPT_CONTENT) ||
	       opt_has(options, OPT_MARKDOWN);
}

bool reading_is_asked(const Options *options)
{
	return adds_metadata(options) || opt_has(options, OPT_REMOVE) ||
	       opt_has(options, OPT_CONVERT);
}

TextReader *reading_start(const Options *options)
{
	if (opt_has(options, OPT_MAIN) && opt_has(options, OPT_CONTENT))
		die_usage("give --main to have the content found, or --content to say where it is, "
			  "not both");
	if (opt_has(options, OPT_COMMENTS) && !opt_has(options, OPT_MAIN))
		die_usage("--comments is only for --main; the whole text has them already");
	if (!converters_check(options))
		die_usage("%s", failure());
	TextReader *reader = mem_new(sizeof *reader);
	reader->options = options;
	TextRequest *request = &reader->request;
	*request = (TextRequest){.main = opt_has(options, OPT_MAIN),
				 .comments = opt_has(options, OPT_COMMENTS),
				 .markdown = opt_has(options, OPT_MARKDOWN),
				 .declared = adds_metadata(options)};
	if (opt_has(options, OPT_CONTENT)) {
		if (!query_compile(&reader->selector, opt_str(options, OPT_CONTENT)))
			die_usage("--content '%s': %s", opt_text(options, OPT_CONTENT), failure());
		request->content = &reader->selector;
	}
	EACH_OPTION (use, options, OPT_REMOVE) {
		PUSH(request->removed, (Query){0});
		if (!query_compile(&request->removed.at[request->removed.n - 1],
				   str_of(use->value)))
			die_usage("--remove '%s': %s", use->value, failure());
	}
	return reader;
}

static void count_unread(TextReader *reader, Str type)
{
	enum { MOST_TYPES = 20 };
	for (size_t i = 0; i < reader->unread.n; i++) {
		if (str_eq(str_of(reader->unread.at[i].type), type)) {
			reader->unread.at[i].pages++;
			return;
		}
	}
	if (type.n && reader->unread.n >= MOST_TYPES)
		count_unread(reader, S(""));
	else
		PUSH(reader->unread, (UnreadType){str_dup(type), 1});
}

static bool convert(TextReader *reader, PageText *page, const char *command,
		    const TextSource *source)
{
	bool ok = converter_run(command, source, opt_int(reader->options, OPT_EXEC_TIME),
				&reader->converted);
	page_text_take_plain(page, &reader->request, ok ? buf_str(&reader->converted) : S(""));
	return ok || fail("--convert: %s", failure());
}

bool reading_read(TextReader *reader, const TextSource *source)
{
	return reading_take(reader, &reader->page, source,
			    page_text_parse(&reader->page, &reader->request, source));
}

bool reading_take(TextReader *reader, PageText *page, const TextSource *source, bool ok)
{
	page_text_write(page, &reader->request);
	if (!source->body.n)
		return ok;
	const char *command = converter_for(reader->options, source->type, !page->readable);
	if (command)
		return convert(reader, page, command, source);
	reader->unmatched += page->unmatched;
	if (!page->readable && !reader->compares_unread)
		count_unread(reader, source->type);
	return ok;
}

static int by_pages(const void *left, const void *right)
{
	const UnreadType *a = left, *b = right;
	return a->pages != b->pages ? (a->pages < b->pages ? 1 : -1) : strcmp(a->type, b->type);
}

static void report_unread(TextReader *reader)
{
	qsort(reader->unread.at, reader->unread.n, sizeof(UnreadType), by_pages);
	Buf list = {0};
	int64_t total = 0;
	for (size_t i = 0; i < reader->unread.n; i++) {
		UnreadType *each = &reader->unread.at[i];
		buf_printf(&list, "%s%lld %s", i ? ", " : "", (long long)each->pages,
			   *each->type ? each->type : "other");
		total += each->pages;
		free(each->type);
	}
	report("%lld %s no text without --convert: %s", (long long)total,
	       total == 1 ? "page has" : "pages have", buf_cstr(&list));
	buf_free(&list);
	free(reader->unread.at);
}

void reading_finish(TextReader *reader)
{
	if (reader->unmatched)
		report("--content matched nothing on %lld %s", (long long)reader->unmatched,
		       reader->unmatched == 1 ? "page" : "pages");
	if (reader->unread.n)
		report_unread(reader);
	query_free(&reader->selector);
	for (size_t i = 0; i < reader->request.removed.n; i++)
		query_free(&reader->request.removed.at[i]);
	free(reader->request.removed.at);
	page_text_free(&reader->page);
	buf_free(&reader->converted);
	free(reader);
}

void reading_add_columns(const TextReader *reader, Table *table)
{
	table_add_columns(table, S("title text"));
	for (size_t i = 0; reader->request.declared && i < METADATA_COUNT; i++)
		table_add_column(table, str_of(metadata_names[i]));
}

void reading_set_columns(const TextReader *reader, const PageText *page, Table *table, bool known)
{
	(known ? table_set : table_set_or_null)(table, S("title"), buf_str(&page->title));
	(known ? table_set : table_set_or_null)(table, S("text"), buf_str(&page->text));
	for (size_t i = 0; reader->request.declared && i < METADATA_COUNT; i++)
		table_set_or_null(table, str_of(metadata_names[i]), buf_str(&page->metadata[i]));
}
