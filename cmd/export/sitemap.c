/* The pages that a search engine should index, by the protocol of sitemaps.org. */
#include "common/cli.h"
#include "export/exporter.h"
#include "html/reference.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "http/status.h"
#include "report/page_facts.h"
#include "url/normal.h"

enum { MOST_URLS = 50000, LARGEST_FILE = 50 << 20, LONGEST_URL = 2047 };

#define XML_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define NAMESPACE " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"
#define URLS_END S("</urlset>\n")

typedef enum {
	LISTED,
	NO_PAGE,
	UNREAD,
	OTHER_SITE,
	NOINDEX,
	NOT_CANONICAL,
	REFRESHES,
	TOO_LONG,
	FATES
} Fate;

typedef struct {
	Exporter *exporter;
	Folder folder; /* its path is NULL without --folder */
	Url url, canonical;
	Document document;
	Buf top;  /* the URL of the innermost folder that holds all listed pages */
	Buf text; /* of the present file, which lists `urls` */
	size_t urls, files_written;
	Buf entry;
} Sitemap;

static bool is_same_page(const Url *a, const Url *b)
{
	Buf first = {0}, second = {0};
	url_key(&first, a);
	url_key(&second, b);
	bool same =
		str_eq(url_origin(a), url_origin(b)) && str_eq(buf_str(&first), buf_str(&second));
	buf_free(&first);
	buf_free(&second);
	return same;
}

static bool is_document(const Exporter *exporter)
{
	const StoredPage *page = &exporter->page;
	return status_ok(page->status) && !exporter->request.method.n && !exporter->row->checking &&
	       !meta_has(page->meta, "captured") && !href_has_route(exporter->row->url) &&
	       (media_type_is_html(page->type) || str_eq(page->type, S("application/pdf")) ||
		opt_has(exporter->options, OPT_OF_TYPE));
}

static Fate judge(Sitemap *sitemap)
{
	Exporter *exporter = sitemap->exporter;
	const StoredPage *page = &exporter->page;
	Url *url = &sitemap->url;
	Str body = S("");
	if (!is_document(exporter) || !url_parse(url, exporter->row->url, NULL, S("")))
		return NO_PAGE;
	if (sitemap->top.n &&
	    !str_starts(buf_str(&sitemap->top), str_upto(url_text(url), url->path_start + 1)))
		return OTHER_SITE;
	if (media_type_is_html(page->type) && !exporter_body(exporter, &body))
		return UNREAD;
	document_read(&sitemap->document, page->type, page->headers, body);
	PageFacts facts = page_facts_read(url, page, &sitemap->document);
	bool names_another =
		url_parse(&sitemap->canonical, buf_str(&facts.canonical), NULL, S("")) &&
		!is_same_page(url, &sitemap->canonical);
	bool noindex = facts.noindex;
	page_facts_free(&facts);
	return noindex                                               ? NOINDEX
	       : names_another                                       ? NOT_CANONICAL
	       : stored_refresh(&sitemap->document, page->headers).n ? REFRESHES
	       : url->text.n > LONGEST_URL                           ? TOO_LONG
								     : LISTED;
}

/* The protocol asks for RFC 3986, which allows fewer characters than browsers do. */
static void add_location(Buf *out, Str url)
{
	buf_add(out, S("<loc>"));
	for (size_t i = 0, slashes = 0; i < url.n; slashes += url.p[i++] == '/') {
		if (slashes > 2 && strchr("[\\]^`{|}", url.p[i]))
			buf_add_hex(out, S("%"), url.p[i]);
		else
			html_escape(out, (Str){url.p + i, 1}, "\"'");
	}
	buf_add(out, S("</loc>"));
}

/* The URL at which a file is to be published. Number 0 is the one that search engines are given. */
static Str file_url(Sitemap *sitemap, size_t number, Buf *url)
{
	buf_set(url, buf_str(&sitemap->top));
	if (number)
		buf_printf(url, "sitemap-%zu.xml", number);
	else
		buf_add(url, S("sitemap.xml"));
	return buf_str(url);
}

static void write_file(Sitemap *sitemap, size_t number)
{
	Buf url = {0};
	Str name = str_from(file_url(sitemap, number, &url), sitemap->top.n);
	must(folder_write(&sitemap->folder, name, &(PageBody){.bytes = buf_str(&sitemap->text)},
			  0));
	buf_free(&url);
}

static void write_part(Sitemap *sitemap)
{
	if (!sitemap->folder.path)
		die("one sitemap holds at most %d URLs and %d MiB; add --folder DIR, for several and their index",
		    MOST_URLS, LARGEST_FILE >> 20);
	buf_add(&sitemap->text, URLS_END);
	write_file(sitemap, ++sitemap->files_written);
	sitemap->urls = 0;
}

static void list_page(Sitemap *sitemap)
{
	Str url = url_text(&sitemap->url);
	Buf *top = &sitemap->top, *entry = &sitemap->entry;
	if (!top->n)
		buf_set(top, str_upto(url, sitemap->url.path_end));
	while (!str_ends(buf_str(top), S("/")) || !str_starts(url, buf_str(top)))
		top->n--;

	buf_set(entry, S("<url>"));
	add_location(entry, url);
	Millis modified =
		header_date(headers_get(sitemap->exporter->page.headers, S("Last-Modified")));
	if (modified > 0) {
		buf_add(entry, S("<lastmod>"));
		clock_format(entry, modified);
		buf_add(entry, S("</lastmod>"));
	}
	buf_add(entry, S("</url>\n"));
	if (sitemap->urls == MOST_URLS || sitemap->text.n + entry->n + URLS_END.n > LARGEST_FILE)
		write_part(sitemap);
	if (!sitemap->urls++)
		buf_set(&sitemap->text, S(XML_START "<urlset" NAMESPACE));
	buf_add(&sitemap->text, buf_str(entry));
}

static void make_index(Sitemap *sitemap)
{
	buf_set(&sitemap->text, S(XML_START "<sitemapindex" NAMESPACE));
	for (size_t i = 1; i <= sitemap->files_written; i++) {
		buf_add(&sitemap->text, S("<sitemap>"));
		add_location(&sitemap->text, file_url(sitemap, i, &sitemap->entry));
		buf_add(&sitemap->text, S("</sitemap>\n"));
	}
	buf_add(&sitemap->text, S("</sitemapindex>\n"));
}

static void finish(Sitemap *sitemap)
{
	Buf *out = &sitemap->exporter->listing.out;
	if (sitemap->files_written) {
		write_part(sitemap);
		make_index(sitemap);
	} else {
		buf_add(&sitemap->text, URLS_END);
	}
	if (!sitemap->folder.path) {
		buf_add(out, buf_str(&sitemap->text));
		return;
	}
	write_file(sitemap, 0);
	folder_close(&sitemap->folder);
	for (size_t i = 0; i <= sitemap->files_written; i++) {
		Str url = file_url(sitemap, i, &sitemap->entry);
		buf_printf(out, "%.*s\t%.*s\n", FMT(url), FMT(str_from(url, sitemap->top.n)));
	}
}

void export_sitemap(Exporter *exporter)
{
	static const char *const causes[FATES] = {
		[OTHER_SITE] = "of other sites than the first; --match chooses the site",
		[NOINDEX] = "marked noindex",
		[NOT_CANONICAL] = "with another canonical URL",
		[REFRESHES] = "with nothing but a refresh",
		[TOO_LONG] = "with a URL of 2,048 characters or more"};
	Sitemap sitemap = {.exporter = exporter};
	int64_t counts[FATES] = {0};
	if (opt_has(exporter->options, OPT_FOLDER))
		must(folder_open(&sitemap.folder, opt_text(exporter->options, OPT_FOLDER)));
	while (exporter_next(exporter)) {
		Fate fate = judge(&sitemap);
		counts[fate]++;
		if (fate == LISTED)
			list_page(&sitemap);
	}
	for (Fate fate = OTHER_SITE; fate < FATES; fate++)
		exporter_report_left_out(counts[fate], causes[fate]);
	if (!counts[LISTED])
		die("there is no page to list, and a sitemap must have one");
	finish(&sitemap);
	url_free(&sitemap.url);
	url_free(&sitemap.canonical);
	buf_free(&sitemap.document.decoded);
	buf_free(&sitemap.top);
	buf_free(&sitemap.text);
	buf_free(&sitemap.entry);
}
