/* A document's tags are all read before any URL is reported: base and robots may stand anywhere. */
#include "extract/scan.h"

#include "extract/anchor.h"
#include "extract/layer.h"
#include "extract/stylesheet.h"
#include "extract/values.h"
#include "record/record.h"

/* The scan of one document: the response's own, or that of a srcdoc. */
typedef struct {
	Scan *scan;
	bool *stopped;
	unsigned wanted;
	Str text;
	bool xml;
	Url *base;
	Values values;
	size_t anchor;    /* the number of the latest anchor's value, from 1 */
	size_t templates; /* open ones, whose content says nothing about the page */
	Str base_href;
	bool nofollow;
	Layer layer; /* the value being read */
	Buf anchor_text;
} Reader;

static void see_meta(Reader *reader, const Token *tag)
{
	Values *values = &reader->values;
	Str content = token_attribute(tag, S("content"));
	if (content.p && str_case_eq(attributes_value(values, tag, S("http-equiv")), S("refresh")))
		PUSH(values->list, (Value){content, "refresh", AS_REFRESH, .kind = WANT_LINKS});
	if (has_any_word(attributes_value(values, tag, S("name")), S("robots swim")))
		reader->nofollow |= says_nofollow(attributes_value(values, tag, S("content")));
}

/* Notes where the text of the anchor just collected lies, and ends that of the one before. */
static void see_anchor(Reader *reader, const Token *tag, Str after)
{
	Values *values = &reader->values;
	if (reader->anchor) {
		Str *content = &values->list.at[reader->anchor - 1].content;
		content->n = (size_t)(tag->text.p - 1 - content->p);
	}
	Value *value = &values->list.at[values->list.n - 1];
	reader->anchor = tag->element == EL_A ? values->list.n : 0;
	value->content = reader->anchor ? after : S("");
	/* A link with a fragment leads to a part of a page, or else a script handles it. */
	size_t hash = str_find(value->source, '#');
	if ((reader->wanted & WANT_LOGOUTS) && hash &&
	    (hash == value->source.n || value->source.p[hash - 1] == '&')) {
		value->logout = anchor_tag_logs_out(tag, &values->scratch);
		value->may_log_out = true;
	}
}

static void see_start(Reader *reader, const Token *tag, Str after)
{
	Values *values = &reader->values;
	Element element = tag->element;
	size_t before = values->list.n;
	attributes_collect(values, tag, reader->wanted);
	if ((element == EL_A || element == EL_AREA) && values->list.n > before &&
	    values->list.at[values->list.n - 1].kind == WANT_LINKS)
		see_anchor(reader, tag, after);
	else if (tag->foreign)
		return;
	else if (element == EL_TEMPLATE)
		reader->templates++;
	else if (element == EL_META && !reader->templates)
		see_meta(reader, tag);
	else if (element == EL_BASE && !reader->templates && !reader->base_href.p)
		reader->base_href = token_attribute(tag, S("href"));
}

/* Associating Style Sheets with XML documents, 4: instructions before the root element. */
static void see_prolog(Reader *reader)
{
	for (Str rest = reader->text; str_cut(&rest, '<'), rest.n && !ascii_letter(rest.p[0]);) {
		Str instruction = str_cut(&rest, '>');
		const char *href = memmem(instruction.p, instruction.n, "href=", 5);
		if (!href || !str_starts(instruction, S("?xml-stylesheet")))
			continue;
		Str quoted = str_from(instruction, (size_t)(href + 5 - instruction.p));
		Str inside = str_from(quoted, quoted.n > 0);
		if (inside.n)
			PUSH(reader->values.list,
			     (Value){str_cut(&inside, quoted.p[0]), "link", .kind = WANT_ASSETS});
	}
}

static void see_markup(Reader *reader)
{
	if (reader->xml)
		see_prolog(reader);
	bool matters[ELEMENT_COUNT];
	attributes_mark_holders(matters, reader->wanted);
	matters[EL_BASE] = matters[EL_META] = matters[EL_TEMPLATE] = true;
	bool styles = matters[EL_STYLE] = reader->wanted & WANT_ASSETS;
	Tokenizer tokenizer = {.rest = reader->text, .xml = reader->xml, .tags_only = true};
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_START &&
		    (matters[token->element] || (styles && attributes_may_style(token)))) {
			see_start(reader, token, tokenizer.rest);
			/* The only text of any use here is a style sheet's. */
			tokenizer.tags_only = token->element != EL_STYLE;
		} else if (token->kind != TOKEN_TEXT) {
			reader->templates -= token->element == EL_TEMPLATE &&
					     token->kind == TOKEN_END && reader->templates;
			tokenizer.tags_only = true;
		} else if (!tokenizer.tags_only) {
			Reading reading = token->place == IN_RAW_TEXT ? AS_SHEET : AS_STYLE;
			PUSH(reader->values.list,
			     (Value){token->text, .reading = reading, .kind = WANT_ASSETS});
		}
	}
	tokenizer_free(&tokenizer);
}

static void visit(Reader *reader, const Mention *mention)
{
	if (!*reader->stopped && (mention->kind & reader->wanted))
		*reader->stopped = !reader->scan->visit(reader->scan->context, mention);
}

/* A value that is being read, and the layer whose text holds its URLs. */
typedef struct {
	Reader *reader;
	const Value *value;
	const Layer *layer;
} Cursor;

static void report_url(void *context, Str url, Str spelling)
{
	const Cursor *cursor = context;
	Reader *reader = cursor->reader;
	const Value *value = cursor->value;
	bool in_css = value->reading == AS_STYLE || value->reading == AS_SHEET;
	Mention mention = {.kind = value->kind,
			   .rel = in_css ? "css" : value->rel,
			   .value = url,
			   .base = reader->base,
			   .logout = value->logout,
			   .in_css = in_css};
	if ((reader->wanted & WANT_TEXT) && value->content.n)
		mention.text = anchor_text(value->content, reader->xml, &reader->anchor_text);
	/* The tokenizer gives an attribute without a value a text that is not in the document. */
	if ((reader->wanted & WANT_SOURCE) &&
	    (uintptr_t)value->source.p - (uintptr_t)reader->text.p <= reader->text.n) {
		mention.source = layer_source(cursor->layer, spelling);
		mention.escaped = layer_depth(cursor->layer);
	}
	visit(reader, &mention);
}

static void read_srcdoc(const Reader *outer, Str text);

static void read_value(Reader *reader, const Value *value)
{
	Cursor cursor = {reader, value, reader->layer.outer};
	Str text = value->source, url;
	if (value->reading != AS_SHEET) {
		cursor.layer = &reader->layer;
		text = layer_decode(&reader->layer, text, reader->wanted & WANT_SOURCE);
	}
	switch (value->reading) {
	case AS_URL:
		report_url(&cursor, text, text);
		break;
	case AS_REFRESH:
		if ((url = refresh_url(text)).n)
			report_url(&cursor, url, url);
		break;
	case AS_SRCSET:
		while (srcset_next(&text, &url))
			report_url(&cursor, url, url);
		break;
	case AS_STYLE:
	case AS_SHEET:
		stylesheet_urls(text, report_url, &cursor);
		break;
	case AS_DOCUMENT:
		read_srcdoc(reader, text);
		break;
	}
}

/* A table of contents is a run of links to parts of one page. */
static bool repeats_target(const Value *value, Str *previous)
{
	if (!value->content.p || href_has_route(value->source))
		return false;
	Str target = str_upto(value->source, str_find(value->source, '#') + 1);
	bool same = previous->p && str_eq(target, *previous) && !str_ends(target, S("&#"));
	*previous = target;
	return same;
}

/* They come first, so that a caller who keeps one link to each URL keeps the one that tells. */
static void read_logouts(Reader *reader)
{
	for (size_t i = 0; i < reader->values.list.n; i++) {
		Value *value = &reader->values.list.at[i];
		if (value->may_log_out && !value->logout)
			value->logout =
				anchor_logs_out(value->content, reader->xml, &reader->anchor_text);
		if (value->logout)
			read_value(reader, value);
	}
}

static void set_base(Reader *reader, const Url *fallback)
{
	Str href = html_value(reader->base_href, &reader->values.scratch);
	if (!href.p ||
	    !url_parse(reader->base, href, fallback, str_of(reader->scan->document->charset))) {
		url_copy(reader->base, fallback);
	} else if (reader->base->text.n > URL_LIMIT) {
		/* Every relative link repeats it, which must not multiply the work. */
		*reader->stopped = reader->scan->long_base = true;
		url_copy(reader->base, fallback);
	}
}

/* Reports the URLs of the values collected, and frees the reader. */
static void read_values(Reader *reader, const Url *fallback_base)
{
	set_base(reader, fallback_base);
	if (reader->wanted & WANT_LOGOUTS)
		read_logouts(reader);
	Str previous = {0};
	for (size_t i = 0; i < reader->values.list.n && !*reader->stopped; i++) {
		const Value *value = &reader->values.list.at[i];
		if (!value->logout &&
		    !((reader->wanted & WANT_TARGETS) && repeats_target(value, &previous)))
			read_value(reader, value);
	}
	free(reader->values.list.at);
	buf_free(&reader->values.scratch);
	buf_free(&reader->anchor_text);
	layer_free(&reader->layer);
}

static void obey_nofollow(Reader *reader)
{
	if (reader->nofollow && !(reader->wanted & WANT_NOFOLLOW))
		reader->wanted &= ~(unsigned)WANT_LINKS;
}

/* HTML Standard, 2.4.1: unless it has a base element, such a document has its parent's base. */
static void read_srcdoc(const Reader *outer, Str text)
{
	if (layer_depth(&outer->layer) > SRCDOC_DEPTH)
		return;
	Url base = {0};
	Reader reader = {outer->scan, outer->stopped, outer->wanted,
			 text,        .base = &base,  .layer.outer = &outer->layer};
	see_markup(&reader);
	obey_nofollow(&reader);
	read_values(&reader, outer->base);
	url_free(&base);
}

/* Headers are read before there is any base element. */
static void read_headers(Reader *reader)
{
	Mention mention = {.kind = WANT_LINKS, .rel = "refresh", .base = reader->scan->url};
	Str value;
	for (Str rest = reader->scan->headers; headers_next(&rest, S("Refresh"), &value);)
		if ((mention.value = refresh_url(value)).n)
			visit(reader, &mention);
	for (Str rest = reader->scan->headers; headers_next(&rest, S("Link"), &value);) {
		for (HeaderLink link; link_header_next(&value, &link);) {
			mention.kind = link_kind(link.rel, link.type, &mention.rel);
			mention.value = link.url;
			/* RFC 8288, 3.2: with an anchor, it is another resource's link. */
			if (!link.anchor.n || link.anchor.p[0] == '#')
				visit(reader, &mention);
		}
	}
}

void scan_run(Scan *scan)
{
	const Document *document = scan->document;
	bool stopped = scan->long_base = false;
	Reader reader = {scan,
			 &stopped,
			 scan->wanted,
			 document->text,
			 .xml = document->syntax != SYNTAX_HTML,
			 .base = scan->base};
	Str value;
	for (Str rest = scan->headers; headers_next(&rest, S("X-Robots-Tag"), &value);)
		reader.nofollow |= says_nofollow(value);
	if (scan_reads_tags(document, scan->type))
		see_markup(&reader);
	else if (document->syntax == SYNTAX_CSS && (scan->wanted & WANT_ASSETS))
		PUSH(reader.values.list,
		     (Value){document->text, .reading = AS_SHEET, .kind = WANT_ASSETS});
	obey_nofollow(&reader);
	scan->nofollow = (scan->wanted & ~reader.wanted) != 0;
	read_headers(&reader);
	read_values(&reader, scan->url);
}
