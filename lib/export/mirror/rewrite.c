#include "export/mirror/rewrite.h"

#include "base/utf8.h"
#include "charset/charset.h"
#include "export/mirror/offline.h"
#include "html/charset_label.h"
#include "html/reference.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "record/meta.h"
#include "scan/scan.h"
#include "scan/values.h"
#include "url/percent.h"

/* Escapes a URL, which is printable ASCII without spaces, for its place in the source. */
static Str escape_url(Rewriter *rewriter, const Mention *mention)
{
	Buf *url = &rewriter->href, *out = &rewriter->escaped;
	out->n = 0;
	for (size_t i = 0; i < url->n; i++) {
		if (mention->in_css && strchr("\\'\"()", url->p[i]))
			buf_add_hex(out, S("\\0000"), url->p[i]);
		else if (mention->in_script && strchr("\\'\"", url->p[i]))
			buf_add_hex(out, S("\\u00"), url->p[i]);
		else
			buf_addc(out, url->p[i]);
	}
	for (size_t i = 0; i < mention->escaped; i++) {
		buf_set(url, buf_str(out));
		out->n = 0;
		html_escape(out, buf_str(url), "\"'");
	}
	return buf_str(out);
}

/* Whether a URL that has no copy means the same from a disk. */
static bool is_absolute(Str url)
{
	size_t scheme = url_scheme_of(url).n;
	return scheme && str_starts(str_from(url, scheme), S("://"));
}

/* Sets `href` to what the copy should have for a URL. Returns false if that is the URL as it is. */
static bool choose_href(Rewriter *rewriter, const Mention *mention)
{
	Str value = str_trim(mention->value), fragment = str_from(value, str_find(value, '#'));
	Url *target = &rewriter->target;
	Buf *href = &rewriter->href;
	Str charset = mention->in_script ? S("") : str_of(rewriter->document.charset);
	target->keeps_route = true;
	if (!url_parse(target, value, mention->base, charset))
		return false;
	if (value.n == fragment.n && !url_route(target).n &&
	    str_eq(url_text(mention->base), url_text(&rewriter->url)))
		return false; /* it stays within the page */
	href->n = 0;
	if (mention->is_use && mention->escaped == 1 && document_is_html(&rewriter->document) &&
	    sprites_copy(&rewriter->sprites, target, str_from(fragment, fragment.n > 0), href))
		return true;
	/* To a script, a path without a dot at its start is the name of a package. */
	buf_add(href, mention->in_script ? S("./") : S(""));
	if (strcmp(mention->rel, "folder") == 0
		    ? !rewriter->locate_folder(rewriter->context, target, href)
		    : !rewriter->locate(rewriter->context, target, &fragment, href)) {
		if (is_absolute(value))
			return false;
		url_parse(target, value, mention->base, charset);
		buf_set(href, url_resource(target));
	}
	if (str_starts(buf_str(href), S("./../")))
		buf_drop(href, 2);
	if (fragment.n) {
		buf_addc(href, '#');
		percent_encode(href, str_from(fragment, 1), IN_QUERY);
	}
	return !str_eq(buf_str(href), value);
}

static bool rewrite_url(void *context, const Mention *mention)
{
	Rewriter *rewriter = context;
	if (mention->source.p && strcmp(mention->rel, "base") != 0 &&
	    choose_href(rewriter, mention))
		edits_add(&rewriter->edits, mention->source, escape_url(rewriter, mention));
	return true;
}

/* A file has no headers, so a Refresh header that names a URL becomes a meta element. */
static void add_refresh(Rewriter *rewriter, Str headers, Buf *head)
{
	Str content = headers_get(headers, S("Refresh")), delay = content;
	Mention mention = {.rel = "refresh",
			   .value = refresh_url(content),
			   .base = &rewriter->url,
			   .escaped = 1};
	if (!mention.value.n || !url_parse(&rewriter->target, mention.value, mention.base, S("")))
		return;
	for (delay.n = 0; ascii_digit(content.p[delay.n]);)
		delay.n++;
	if (!choose_href(rewriter, &mention)) {
		rewriter->href.n = 0;
		percent_encode(&rewriter->href, str_trim(mention.value), IN_QUERY);
	}
	Str url = escape_url(rewriter, &mention);
	buf_printf(head, "<meta http-equiv=\"refresh\" content=\"%.*s; url=%.*s\"/>",
		   FMT(delay.n ? delay : S("0")), FMT(url));
}

static bool is_ascii(Str text)
{
	unsigned char all = 0;
	for (size_t i = 0; i < text.n; i++)
		all |= (unsigned char)text.p[i];
	return all < 0x80;
}

/* The encoding that the copy must declare, since it will have no header; NULL if it need not. */
static const char *charset_to_declare(const Document *document, const Original *page)
{
	const char *actual = document->charset ? document->charset : charset_named(S("utf-8"));
	const char *declared = document->syntax == SYNTAX_HTML  ? charset_in_html(page->body)
			       : document->syntax == SYNTAX_CSS ? charset_in_css(page->body)
								: charset_in_xml(page->body);
	if (declared == actual || str_starts(page->body, UTF8_BOM))
		return NULL;
	/* A page's encoding is also that of its scripts and sheets, so it counts even for ASCII. */
	if (document->syntax != SYNTAX_HTML && is_ascii(page->body))
		return NULL;
	if (declared || document->charset || charset_in_headers(page->headers))
		return actual;
	/* With no encoding declared, leave it to the browser's guess unless the body is UTF-8. */
	return document->syntax == SYNTAX_HTML && !is_ascii(page->body) && utf8_valid(page->body)
		       ? actual
		       : NULL;
}

/* Whether edits cannot be made in the body's own bytes, or its encoding cannot be declared. */
static bool must_become_utf8(const Document *document, const char *to_declare)
{
	Str charset = str_of(document->charset);
	return str_case_starts(charset, S("utf-16")) || str_case_eq(charset, S("iso-2022-jp")) ||
	       str_case_eq(charset, S("replacement")) ||
	       (to_declare && document->charset && document->syntax != SYNTAX_HTML &&
		document->syntax != SYNTAX_CSS);
}

static void write_copy(Rewriter *rewriter, const Original *page)
{
	const Document *document = &rewriter->document;
	bool is_markup = scan_reads_tags(document, page->type);
	const char *charset = is_markup || document->syntax == SYNTAX_CSS
				      ? charset_to_declare(document, page)
				      : NULL;
	bool as_utf8 = must_become_utf8(document, charset);
	Buf *out = &rewriter->out, head = {0}, tail = {0};
	out->n = 0;
	/* A byte order mark overrules whatever the text declares. */
	if (as_utf8 || str_starts(page->body, UTF8_BOM))
		buf_add(out, UTF8_BOM);
	else if (charset && document->syntax == SYNTAX_CSS)
		buf_printf(out, "@charset \"%s\";", charset);
	if (document_is_html(document))
		add_refresh(rewriter, page->headers, &head);
	sprites_end_page(&rewriter->sprites, &tail);
	/* The scripts of a rendered page have done their work. */
	bool rendered = meta_is(page->meta, "rendered", "1");
	bool routed = !rendered && document_is_html(document) && offline_has_router(document);
	rewriter->routed += routed;
	if (is_markup)
		offline_edit(
			&rewriter->edits, document,
			(Additions){as_utf8 || document->syntax != SYNTAX_HTML ? NULL : charset,
				    buf_str(&head), buf_str(&tail)},
			rendered || routed);
	edits_apply(&rewriter->edits, document->text,
		    as_utf8 || !document->charset ? document->text : page->body, out);
	buf_free(&head);
	buf_free(&tail);
}

Str rewrite_page(Rewriter *rewriter, const Original *page)
{
	Document *document = &rewriter->document;
	document->default_charset = meta_text(page->meta, "charset", &rewriter->out);
	document_read(document, page->type, page->headers, page->body);
	Str final = meta_text(page->meta, "final", &rewriter->out);
	if (!(scan_reads_tags(document, page->type) || document->syntax == SYNTAX_CSS ||
	      media_type_is_script(page->type)) ||
	    !url_parse(&rewriter->url, final.n ? final : page->url, NULL, S("")))
		return page->body;
	scan_run(&(Scan){.document = document,
			 .type = page->type,
			 .url = &rewriter->url,
			 .base = &rewriter->base,
			 .wanted = WANT_LINKS | WANT_ASSETS | WANT_OTHERS | WANT_NOFOLLOW |
				   WANT_SOURCE,
			 .visit = rewrite_url,
			 .context = rewriter});
	write_copy(rewriter, page);
	return buf_str(&rewriter->out);
}

void rewriter_free(Rewriter *rewriter)
{
	buf_free(&rewriter->document.decoded);
	sprites_free(&rewriter->sprites);
	edits_free(&rewriter->edits);
	url_free(&rewriter->url);
	url_free(&rewriter->base);
	url_free(&rewriter->target);
	buf_free(&rewriter->href);
	buf_free(&rewriter->escaped);
	buf_free(&rewriter->out);
}
