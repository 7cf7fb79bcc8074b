/* From tokens to a tree: the frame of html, head and body (13.2.6.4.1 to 13.2.6.4.6), and XML. */
#include "html/parser.h"

#include "base/error.h"
#include "html/builder.h"
#include "html/tokenizer.h"

static void need_html(Builder *builder)
{
	if (!builder->html)
		builder->html = builder_open_implied(builder, EL_HTML);
}

static void need_head(Builder *builder)
{
	need_html(builder);
	if (!builder->head)
		builder->head = builder_open_implied(builder, EL_HEAD);
}

/* Whether the next content would be the body's first. */
static bool before_body(const Builder *builder)
{
	return !builder->body && (builder->depth <= 2 || current(builder) == EL_NOSCRIPT) &&
	       !depth_in_scope(builder, EL_TEMPLATE, 0);
}

static void need_body(Builder *builder, Element element)
{
	if (!before_body(builder))
		return;
	need_head(builder);
	builder->depth = 1;
	builder->body = builder_open_implied(builder, element);
}

/* Half of a page's texts are, and they need no decoding. */
static bool is_indentation(Str text)
{
	size_t n = 0;
	while (n < text.n && (text.p[n] == ' ' || text.p[n] == '\n' || text.p[n] == '\t'))
		n++;
	return n == text.n;
}

static void add_text(Builder *builder, const Token *token, bool after_pre)
{
	Str text = token->text;
	if (after_pre && !builder->xml) /* a first newline is only for the look of the source */
		text = str_from(text, str_starts(text, S("\r\n")) ? 2 : str_starts(text, S("\n")));
	if (!builder->xml && before_body(builder)) {
		if (!str_trim(text).n)
			return;
		text = str_from(text, (size_t)(str_trim(text).p - text.p));
		need_body(builder, EL_BODY);
	}
	bool blank = is_indentation(text);
	if (!builder->xml && token->place == IN_DATA && builder->active_count &&
	    (str_trim(text).n || !depth_in_scope(builder, EL_TABLE, SCOPE)))
		formatting_reopen(builder);
	Buf *decoded = &builder->dom->text;
	size_t start = decoded->n;
	if (!builder->xml && (current(builder) == EL_SCRIPT || current(builder) == EL_STYLE))
		builder->raw_text = text;
	else if (blank)
		buf_add(decoded, text);
	else
		html_decode(decoded, text, token->place);
	builder->has_words |= !blank && str_trim(str_from(buf_str(decoded), start)).n;
}

static void start_html(Builder *builder, const Token *tag)
{
	Element element = tag->element;
	if (element == EL_HTML || (element == EL_HEAD && !builder->head)) {
		(element == EL_HTML ? need_html : need_head)(builder);
		builder_add_attributes(builder, element == EL_HTML ? builder->html : builder->head,
				       tag);
	} else if (element == EL_BODY || (element == EL_FRAMESET && !builder->body)) {
		need_body(builder, element);
		if (builder->body)
			builder_add_attributes(builder, builder->body, tag);
	} else if (element == EL_IMAGE) {
		Token img = *tag;
		img.element = EL_IMG;
		img.text = S("img");
		start_html(builder, &img);
	} else {
		if (element_is(element, METADATA) || element == EL_NOSCRIPT)
			need_head(builder);
		else if (element != EL_HEAD)
			need_body(builder, EL_BODY);
		body_start(builder, tag);
	}
}

static bool in_foreign_content(const Builder *builder)
{
	return builder->foreign && builder->foreign_depth <= builder->depth &&
	       builder->open[builder->foreign_depth] == builder->foreign;
}

static void add_tag(Builder *builder, const Token *tag)
{
	builder_flush_text(builder);
	if (tag->kind == TOKEN_START && !builder->xml && !tag->foreign) {
		start_html(builder, tag);
	} else if (tag->kind == TOKEN_START) {
		if (!builder->xml) {
			need_body(builder, EL_BODY);
			formatting_reopen(builder);
		}
		uint32_t node = builder_open(builder, builder_new_element(builder, tag));
		if (!builder->xml && !in_foreign_content(builder)) {
			builder->foreign = node;
			builder->foreign_depth = builder->depth;
		}
		builder->depth -= tag->self_closing;
	} else if (builder->xml) {
		size_t depth = builder->depth;
		while (depth && !str_eq(node_at(builder, builder->open[depth])->name, tag->text))
			depth--;
		builder->depth = depth ? depth - 1 : builder->depth;
	} else if (tag->element == EL_BR) {
		start_html(builder, &(Token){.text = S("br"), .element = EL_BR});
	} else if (!before_body(builder) || tag->element == EL_NOSCRIPT) {
		body_end(builder, tag);
	}
}

/* 13.2.6.4.1, roughly. All that turns on it is whether a table ends a paragraph. */
static bool is_quirky(Str doctype)
{
	return !str_case_starts(doctype, S("html")) || str_contains(doctype, S("HTML 3")) ||
	       (str_contains(doctype, S("Transitional")) && !str_contains(doctype, S("http")));
}

/* Closes the elements of SVG or MathML that a tag of HTML has broken out of. */
static void leave_foreign(Builder *builder, size_t count)
{
	builder_flush_text(builder);
	for (; count && builder->depth > 2 && current(builder) == EL_UNKNOWN; count--)
		builder->depth--;
}

static void build(Builder *builder, Str source, size_t node_limit)
{
	Tokenizer tokenizer = {.rest = source, .xml = builder->xml};
	bool after_pre = false;
	size_t foreign = 0;
	for (const Token *token; builder->work <= node_limit && (token = token_next(&tokenizer));) {
		bool breaks_out = token->kind == TOKEN_START || token->element == EL_P ||
				  token->element == EL_BR;
		if (breaks_out && !builder->xml && tokenizer.foreign.depth < foreign)
			leave_foreign(builder, foreign - tokenizer.foreign.depth);
		if (token->kind == TOKEN_TEXT)
			add_text(builder, token, after_pre);
		else if (token->kind != TOKEN_DOCTYPE)
			add_tag(builder, token);
		else if (!builder->html)
			builder->quirks = is_quirky(token->text);
		after_pre = token->kind == TOKEN_START && element_is(token->element, PRESERVES) &&
			    token->element != EL_XMP && token->element != EL_PLAINTEXT;
		/* The tokenizer has to guess whether an end tag closes an element outside SVG. */
		if (token->kind == TOKEN_END && !builder->xml && !in_foreign_content(builder))
			tokenizer.foreign.depth = 0;
		else if (token->kind == TOKEN_END && !builder->xml && !tokenizer.foreign.depth)
			tokenizer.foreign.depth = foreign;
		foreign = tokenizer.foreign.depth;
	}
	builder_flush_text(builder);
	if (!builder->xml && !builder->body) {
		builder->depth = MIN(builder->depth, 1);
		need_body(builder, EL_BODY);
	}
	tokenizer_free(&tokenizer);
}

bool html_parse(Dom *dom, const Document *document, size_t node_limit)
{
	dom->xml = document->syntax != SYNTAX_HTML;
	Builder builder = {.dom = dom, .xml = dom->xml, .quirks = true};
	builder_start(&builder);
	build(&builder, document->text, node_limit);
	builder_finish(&builder);
	return builder.work <= node_limit || fail("its tree has more than %zu nodes", node_limit);
}
