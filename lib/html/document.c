#include "html/document.h"

#include "base/utf8.h"
#include "charset/charset.h"
#include "html/charset_label.h"
#include "html/tokenizer.h"

enum { SNIFF_SIZE = 16 << 10 };

/* MIME Sniffing Standard, 7: these say no more than a missing header. */
static bool is_unknown(Str type)
{
	return !type.n || str_listed(S("unknown/unknown application/unknown */*"), ' ', type);
}

static Syntax syntax_of_type(Str type)
{
	if (str_eq(type, S("text/html")))
		return SYNTAX_HTML;
	if (str_eq(type, S("application/xhtml+xml")))
		return SYNTAX_XHTML;
	if (str_ends(type, S("/xml")) || str_ends(type, S("+xml")))
		return SYNTAX_XML;
	if (str_eq(type, S("text/css")))
		return SYNTAX_CSS;
	return str_eq(type, S("text/plain")) ? SYNTAX_PLAIN : SYNTAX_OTHER;
}

static bool is_feed_root(Str name)
{
	return str_listed(S("urlset sitemapindex rss feed RDF"), ' ', local_name(name));
}

/* Corrects the media type's word by how the text starts. Servers mislabel feeds in every way. */
static Syntax sniff(Syntax syntax, bool unknown, Str text)
{
	text = str_trim(str_upto(text, SNIFF_SIZE));
	if (!str_starts(text, S("<")))
		return syntax;
	bool prolog = str_starts(text, S("<?xml"));
	Tokenizer tokenizer = {.rest = text, .xml = true, .tags_only = true};
	const Token *root;
	bool html = false;
	while ((root = token_next(&tokenizer)) && root->kind != TOKEN_START)
		html |= root->kind == TOKEN_DOCTYPE && str_case_starts(root->text, S("html"));
	if (root && !html && is_feed_root(root->text))
		syntax = SYNTAX_FEED;
	else if (root && root->element == EL_HTML && (syntax == SYNTAX_XML || (unknown && prolog)))
		syntax = SYNTAX_XHTML;
	else if (unknown && prolog)
		syntax = SYNTAX_XML;
	else if (unknown && (html || (root && root->element) || str_starts(text, S("<!--"))))
		syntax = SYNTAX_HTML;
	tokenizer_free(&tokenizer);
	return syntax;
}

static const char *take_byte_order_mark(Str *body)
{
	static const struct {
		const char *bytes, *label;
	} marks[] = {{"\xEF\xBB\xBF", "utf-8"}, {"\xFE\xFF", "utf-16be"}, {"\xFF\xFE", "utf-16le"}};
	for (size_t i = 0; i < COUNT(marks); i++) {
		if (str_starts(*body, str_of(marks[i].bytes))) {
			*body = str_from(*body, strlen(marks[i].bytes));
			return charset_named(str_of(marks[i].label));
		}
	}
	return NULL;
}

static void decode(Document *document, Str body, const char *charset)
{
	document->text = body;
	document->charset = NULL;
	document->replaced = false;
	if (charset && !str_case_eq(str_of(charset), S("utf-8"))) {
		document->charset = charset;
		document->decoded.n = 0;
		document->replaced = !charset_decode(&document->decoded, body, charset);
		document->text = buf_str(&document->decoded);
	}
}

void document_read(Document *document, Str type, Str headers, Str body)
{
	const char *charset = take_byte_order_mark(&body);
	if (!charset)
		charset = charset_in_headers(headers);
	decode(document, body, charset);
	Syntax syntax = sniff(syntax_of_type(type), is_unknown(type), document->text);
	document->syntax = syntax;
	if (charset || (syntax == SYNTAX_OTHER && !str_starts(type, S("text/"))))
		return;
	if (syntax == SYNTAX_CSS)
		charset = charset_in_css(body);
	else if (syntax == SYNTAX_HTML)
		charset = charset_in_html(body);
	if (!charset && document_is_markup(document))
		charset = charset_in_xml(body);
	decode(document, body, charset ? charset : charset_named(document->default_charset));
}

void document_repair(Document *document)
{
	if (document->charset || utf8_valid(document->text))
		return;
	document->decoded.n = 0;
	document->replaced =
		!charset_decode(&document->decoded, document->text, charset_named(S("utf-8")));
	document->text = buf_str(&document->decoded);
}

bool document_is_valid(const Document *document)
{
	return document->syntax == SYNTAX_OTHER ||
	       (!document->replaced && (document->charset || utf8_valid(document->text)));
}
