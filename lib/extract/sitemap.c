#include "extract/sitemap.h"

#include "extract/feed.h"
#include "record/meta.h"

#define ZLIB_CONST
#include <zlib.h>

enum { SITEMAP_LIMIT = 50 << 20, PEEK_SIZE = 16 << 10, GZIP_HEADER = 16 };

#define GZIP_MAGIC S("\x1F\x8B")

/* Replaces `out` with what `packed` holds, until that passes `limit`. False if it is damaged. */
static bool gunzip(Buf *out, Str packed, size_t limit)
{
	z_stream stream = {.next_in = (const Bytef *)packed.p, .avail_in = (uInt)packed.n};
	int status = inflateInit2(&stream, GZIP_HEADER + MAX_WBITS);
	for (out->n = 0; status == Z_OK && out->n <= limit;) {
		stream.next_out = (Bytef *)buf_room(out, PEEK_SIZE);
		stream.avail_out = PEEK_SIZE;
		status = inflate(&stream, Z_NO_FLUSH);
		out->n += PEEK_SIZE - stream.avail_out;
		/* RFC 1952, 2.2: a file is a series of members. */
		if (status == Z_STREAM_END &&
		    str_starts(str_from(packed, packed.n - stream.avail_in), GZIP_MAGIC))
			status = inflateReset(&stream);
	}
	inflateEnd(&stream);
	return status == Z_OK || status == Z_STREAM_END;
}

/* A text sitemap has no signature. It is known by the link that led to it, or by its name. */
static bool is_known_sitemap(const Page *page)
{
	Str path = url_path(&page->url), name = path;
	while (path.n)
		name = str_cut(&path, '/');
	return meta_is(page->record.field[F_META], "rel", "sitemap") ||
	       (str_case_starts(name, S("sitemap")) && str_contains(name, S(".txt")));
}

static bool starts_with_url(Str text)
{
	return str_case_starts(text, S("http://")) || str_case_starts(text, S("https://"));
}

/* A seed that is a list of URLs counts as a sitemap too. */
static bool is_sitemap(const Page *page, const Document *document)
{
	return document->syntax == SYNTAX_FEED || is_known_sitemap(page) ||
	       (meta_is(page->record.field[F_META], "depth", "0") &&
		starts_with_url(str_trim(document->text)));
}

static void scan_lines(Page *page, Str text)
{
	while (text.n) {
		for (Str line = str_cut(&text, '\n'); line.n;) {
			Str url = str_trim(str_cut(&line, '\r'));
			if (starts_with_url(url))
				page_link(page, &(Link){.url = url, .rel = "loc"});
		}
	}
}

static void scan_document(Page *page, const Document *document, size_t size)
{
	page->is_sitemap = true;
	if (size > SITEMAP_LIMIT)
		page_fail(page, "large-sitemap", "the sitemap is larger than %d MiB",
			  SITEMAP_LIMIT >> 20);
	else if (document->syntax == SYNTAX_FEED)
		scan_feed(page, document->text);
	else
		scan_lines(page, document->text);
}

void scan_sitemap(Page *page)
{
	if (!str_starts(page->body, GZIP_MAGIC)) {
		if (is_sitemap(page, &page->document))
			scan_document(page, &page->document, page->body.n);
		return;
	}
	Buf bytes = {0};
	Document inner = {0};
	/* Most gzip files are no sitemap, and their start shows it. */
	gunzip(&bytes, page->body, 0);
	document_read(&inner, S(""), S(""), buf_str(&bytes));
	if (is_sitemap(page, &inner)) {
		if (!gunzip(&bytes, page->body, SITEMAP_LIMIT))
			page_fail(page, "bad-gzip",
				  "the sitemap's gzip data is damaged or cut short");
		document_read(&inner, S(""), S(""), buf_str(&bytes));
		scan_document(page, &inner, bytes.n);
	}
	buf_free(&inner.decoded);
	buf_free(&bytes);
}
