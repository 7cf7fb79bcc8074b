#include "diff/compare.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/map.h"
#include "http/status.h"
#include "record/meta.h"
#include "record/record.h"

typedef struct {
	Versions *versions;
	const Version *version;
	Buf *content; /* NULL if the items are only to be seen */
} ItemLines;

static void add_item(void *context, Str name, Str meta, Str json)
{
	ItemLines *lines = context;
	Versions *versions = lines->versions;
	if (versions->kind.n && !str_eq(versions->kind, name.n ? name : S("-")))
		return;
	/* The part that a detail page has is a kind of its own. */
	Buf kind = {0};
	buf_printf(&kind, "%.*s\t%lld", FMT(name), (long long)meta_int(meta, "part", 0));
	PageItem item = {buf_str(&kind), json, S(""), S("")};
	if (lines->content) {
		field_add(lines->content, name);
		buf_addc(lines->content, '\t');
		buf_add(lines->content, counted_fields(&versions->counted, &item));
		buf_addc(lines->content, '\n');
	} else {
		counted_see(&versions->counted,
			    lines->version == &versions->earlier ? BEFORE : AFTER, &item);
	}
	buf_free(&kind);
}

void versions_see_items(Versions *versions)
{
	const Version *both[] = {&versions->earlier, &versions->later};
	for (size_t i = 0; i < COUNT(both); i++)
		rows_items(both[i]->rows, &both[i]->page, add_item,
			   &(ItemLines){versions, both[i], NULL});
}

static void add_line(Buf *out, const Buf *line)
{
	buf_add(out, buf_str(line));
	if (line->n)
		buf_addc(out, '\n');
}

static bool read_text(Versions *versions, Version *version, Str body)
{
	TextReader *reader = versions->filter->reader;
	TextSource source = text_source(version->row, &version->page, body);
	if (!reading_read(reader, &source)) {
		listing_fault(versions->listing, version->row);
		return false;
	}
	version->unmatched = reader->page.unmatched;
	reader->unmatched -= version->unmatched && version == &versions->earlier;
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

static bool read_content(Versions *versions, Version *version)
{
	Buf *content = &version->content;
	Str body;
	content->n = 0;
	version->unmatched = false;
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
			   &(ItemLines){versions, version, content});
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

bool version_read(Versions *versions, Version *version)
{
	bool known = read_content(versions, version);
	url_map_text(&versions->map, &version->content);
	return known;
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
	PageText *page = &versions->filter->reader->page;
	TextRequest request = versions->filter->reader->request;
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
		url_map_text(&versions->map, &whole);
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

/* Leaves in each text only the lines that it has more often than the other. */
static void drop_common_lines(Buf *earlier, Buf *later)
{
	Map gains = {0};
	count_lines(&gains, buf_str(earlier), -1, 0);
	count_lines(&gains, buf_str(later), 1, 0);
	for (int sign = -1; sign <= 1; sign += 2) {
		Buf *content = sign < 0 ? earlier : later, kept = {0};
		for (Str text = buf_str(content); text.n;) {
			Str line = str_cut(&text, '\n');
			LineGain *gain = map_get(&gains, line);
			if (gain->in_main * sign <= 0)
				continue;
			gain->in_main -= sign;
			buf_add(&kept, line);
			buf_addc(&kept, '\n');
		}
		buf_free(content);
		*content = kept;
	}
	map_free(&gains, free);
}

static bool texts_differ(const Versions *versions, Buf *earlier, Buf *later)
{
	if (versions->filter->any_order)
		drop_common_lines(earlier, later);
	return !str_eq(buf_str(earlier), buf_str(later));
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
			ok = ignored_add_item(&versions->filter->ignored, str_cut(&rest, '\n'),
					      &forms[i]);
			buf_addc(&forms[i], '\n');
		}
	}
	if (!ok)
		listing_fault(versions->listing, versions->later.row);
	bool differ = ok && texts_differ(versions, &forms[0], &forms[1]);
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
	Filter *filter = versions->filter;
	if ((versions->by == BY_ITEMS && !versions_have_items(versions)) || are_one(versions) ||
	    !version_read(versions, earlier) || !version_read(versions, later) ||
	    str_eq(buf_str(&earlier->content), buf_str(&later->content)))
		return false;
	if (versions->by == BY_ITEMS)
		return texts_differ(versions, &earlier->content, &later->content) &&
		       (!filter->ignored.patterns.n || items_differ(versions));
	if (is_about_large_file(versions))
		return true;
	if (filter->reader->request.main && document_is_html(&filter->reader->page.document))
		drop_rejudged_lines(versions);
	if (ignored_remove(&filter->ignored, &earlier->content) &&
	    ignored_remove(&filter->ignored, &later->content))
		return texts_differ(versions, &earlier->content, &later->content);
	listing_fault(versions->listing, later->row);
	return false;
}

/* A page that has never matched is not searched through all of its past. */
enum { MOST_VERSIONS_SEARCHED = 30 };

/* Whether --content matches nothing on the version. That is the caller's to count. */
static bool lacks_content(Versions *versions, Version *version)
{
	TextReader *reader = versions->filter->reader;
	int64_t counted = reader->unmatched;
	bool lacks = status_ok(version->page.status) && version->page.body &&
		     version_read(versions, version) && version->unmatched;
	reader->unmatched = counted;
	return lacks;
}

ContentState versions_find_content(Versions *versions)
{
	Version *earlier = &versions->earlier, *later = &versions->later;
	if (!versions->filter->reader->request.content || earlier->rows != later->rows ||
	    !status_ok(earlier->page.status) || !status_ok(later->page.status))
		return CONTENT_AS_USUAL;
	bool lacks = lacks_content(versions, later);
	if (!(are_one(versions) ? lacks : lacks_content(versions, earlier)))
		return lacks ? CONTENT_LOST : CONTENT_AS_USUAL;
	Row row = *earlier->row;
	int64_t pass = 0;
	for (int i = 0; i < MOST_VERSIONS_SEARCHED && rows_step_back(earlier->rows, &row, &pass);
	     i++)
		if (rows_earlier_page(earlier->rows, &row, &earlier->page) &&
		    status_ok(earlier->page.status) && earlier->page.body &&
		    !lacks_content(versions, earlier))
			return lacks ? CONTENT_STILL_LOST : CONTENT_BACK;
	rows_earlier_page(earlier->rows, earlier->row, &earlier->page);
	/* A seed is watched for its own sake, and swim-drop may have taken its last match. */
	return lacks && later->row->seed ? CONTENT_STILL_LOST : CONTENT_AS_USUAL;
}
