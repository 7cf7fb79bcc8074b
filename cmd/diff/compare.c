#include "diff/compare.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/map.h"
#include "http/status.h"
#include "record/meta.h"
#include "record/record.h"

typedef struct {
	Versions *versions;
	Buf *content;
} ItemLines;

static void add_item(void *context, Str name, Str meta, Str json)
{
	(void)meta;
	ItemLines *lines = context;
	Str kind = lines->versions->kind;
	if (kind.n && !str_eq(kind, name.n ? name : S("-")))
		return;
	field_add(lines->content, name);
	buf_addc(lines->content, '\t');
	buf_add(lines->content, json);
	buf_addc(lines->content, '\n');
}

static void add_line(Buf *out, const Buf *line)
{
	buf_add(out, buf_str(line));
	if (line->n)
		buf_addc(out, '\n');
}

static bool read_text(Versions *versions, Version *version, Str body)
{
	TextReader *reader = versions->reader;
	TextSource source = text_source(version->row, &version->page, body);
	if (!reading_read(reader, &source)) {
		listing_fault(versions->listing, version->row);
		return false;
	}
	if (!reader->request.content)
		add_line(&version->content, &reader->page.title);
	add_line(&version->content, &reader->page.text);
	/* Where there is nothing to read, as in an image, the bytes are all there is. */
	bool is_choice = reader->request.content || reader->request.removed.n;
	if (!reader->page.readable || (!version->content.n && !is_choice))
		buf_add(&version->content, body);
	return true;
}

static bool read_body(Versions *versions, const Version *version, Str *body)
{
	return stored_body(versions->listing, version->rows, version->row, &version->page,
			   &versions->bodiless, body);
}

/* A large file is known by its digest. So is the stored body that it is compared with. */
static bool read_digest(Versions *versions, Version *version)
{
	Buf *out = &version->content, scratch = {0};
	Str body, given = meta_text(version->page.meta, "sha256", &scratch);
	buf_printf(out, "sha256 %.*s", FMT(given));
	bool known = given.n || read_body(versions, version, &body);
	if (known && !given.n) {
		Digest digest = digest_start(&nettle_sha256);
		digest_feed(&digest, body);
		digest_add_hex(out, &digest);
	}
	buf_addc(out, '\n');
	buf_free(&scratch);
	return known;
}

static bool is_about_large_file(const Versions *versions)
{
	return meta_has(versions->earlier.page.meta, "sha256") ||
	       meta_has(versions->later.page.meta, "sha256");
}

bool version_read(Versions *versions, Version *version)
{
	Buf *content = &version->content;
	Str body;
	content->n = 0;
	if (!status_ok(version->page.status)) {
		Buf scratch = {0};
		Str location = stored_location(version->row, &version->page, &scratch);
		if (version->page.status)
			buf_printf(content, "status %d%s%.*s\n", version->page.status,
				   location.n ? " to " : "", FMT(location));
		buf_free(&scratch);
		return true;
	}
	if (versions->by == BY_ITEMS) {
		rows_items(version->rows, &version->page, add_item,
			   &(ItemLines){versions, content});
		versions->saw_items |= content->n > 0;
		return true;
	}
	if (is_about_large_file(versions))
		return read_digest(versions, version);
	if (!read_body(versions, version, &body))
		return false;
	if (versions->by == BY_TEXT)
		return read_text(versions, version, body);
	buf_add(content, body);
	return true;
}

/* How many more times the later version has a line. */
typedef struct {
	int64_t in_main, in_whole;
	bool shown; /* by either version; --main may also read what a page hides */
} LineGain;

static void count_lines(Map *gains, Str text, int64_t in_main, int64_t in_whole)
{
	while (text.n) {
		Str line = str_cut(&text, '\n');
		LineGain *gain = map_get(gains, line);
		if (!gain)
			map_put(gains, line, gain = mem_new(sizeof *gain));
		gain->in_main += in_main;
		gain->in_whole += in_whole;
		gain->shown |= in_whole != 0;
	}
}

/*
 * --main judges a line partly by its surroundings, so a new menu can tip a doubtful line in or out
 * of the main text. This drops each line that the two pages have equally often and their main
 * texts do not.
 */
static void drop_rejudged_lines(Versions *versions)
{
	Version *both[] = {&versions->earlier, &versions->later};
	PageText *page = &versions->reader->page;
	TextRequest request = versions->reader->request;
	request.main = request.comments = false;
	Map gains = {0};
	Buf whole = {0};
	for (int i = 0; i < 2; i++) {
		TextSource source = text_source(both[i]->row, &both[i]->page, S(""));
		read_body(versions, both[i], &source.body);
		page_text_read(page, &request, &source);
		whole.n = 0;
		add_line(&whole, &page->title);
		add_line(&whole, &page->text);
		count_lines(&gains, buf_str(&both[i]->content), i ? 1 : -1, 0);
		count_lines(&gains, buf_str(&whole), 0, i ? 1 : -1);
	}
	for (int i = 0; i < 2; i++) {
		Buf kept = {0};
		for (Str text = buf_str(&both[i]->content); text.n;) {
			Str line = str_cut(&text, '\n');
			const LineGain *gain = map_get(&gains, line);
			if (gain->in_main && !gain->in_whole && gain->shown)
				continue;
			buf_add(&kept, line);
			buf_addc(&kept, '\n');
		}
		buf_free(&both[i]->content);
		both[i]->content = kept;
	}
	buf_free(&whole);
	map_free(&gains, free);
}

static bool contents_differ(const Versions *versions)
{
	return !str_eq(buf_str(&versions->earlier.content), buf_str(&versions->later.content));
}

/* Items are compared field by field, so that a pattern cannot match across two. */
static bool items_differ(Versions *versions)
{
	const Version *both[] = {&versions->earlier, &versions->later};
	Buf forms[2] = {0};
	bool ok = true;
	for (int i = 0; i < 2; i++) {
		for (Str rest = buf_str(&both[i]->content); ok && rest.n;) {
			buf_add(&forms[i], str_cut(&rest, '\t'));
			ok = ignored_add_item(&versions->ignored, str_cut(&rest, '\n'), &forms[i]);
		}
	}
	if (!ok)
		listing_fault(versions->listing, versions->later.row);
	bool differ = ok && !str_eq(buf_str(&forms[0]), buf_str(&forms[1]));
	buf_free(&forms[0]);
	buf_free(&forms[1]);
	return differ;
}

bool versions_have_items(Versions *versions)
{
	const Row *row = versions->later.row;
	if (!row->unprocessed.n)
		return true;
	failure_set("its items are not known: it is %.*s", FMT(row->reason));
	listing_fault(versions->listing, row);
	return false;
}

static bool are_one(const Versions *versions)
{
	const StoredPage *earlier = &versions->earlier.page, *later = &versions->later.page;
	if (versions->by == BY_ITEMS)
		return earlier->extraction == later->extraction;
	return earlier->id == later->id || (earlier->body && earlier->body == later->body);
}

bool versions_differ(Versions *versions)
{
	Version *earlier = &versions->earlier, *later = &versions->later;
	if ((versions->by == BY_ITEMS && !versions_have_items(versions)) || are_one(versions) ||
	    !version_read(versions, earlier) || !version_read(versions, later) ||
	    !contents_differ(versions))
		return false;
	if (versions->by == BY_ITEMS)
		return !versions->ignored.patterns.n || items_differ(versions);
	if (is_about_large_file(versions))
		return true;
	if (versions->reader->request.main && document_is_html(&versions->reader->page.document))
		drop_rejudged_lines(versions);
	if (ignored_remove(&versions->ignored, &earlier->content) &&
	    ignored_remove(&versions->ignored, &later->content))
		return contents_differ(versions);
	listing_fault(versions->listing, later->row);
	return false;
}
