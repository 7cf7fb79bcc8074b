#include "fetch/transfer/local_markdown.h"

#include "base/map.h"
#include "html/document.h"
#include "html/tokenizer.h"
#include "text/markdown/fragments.h"
#include "url/url.h"

#include <cmark-gfm-core-extensions.h>

/* GitHub shows these tags as text (GFM, 6.11), or drops them. They would change what follows. */
#define INERT_TAGS                                                                                 \
	"title textarea style xmp iframe noembed noframes script plaintext base meta template"

/* In bytes of Markdown: what a parser alone costs, and when the memory is given back. */
enum { LEAST_IN_ARENA = 1 << 10, MOST_IN_ARENA = 64 << 10 };

/* A paragraph, a heading, a table's cell or a block of HTML. */
typedef struct {
	cmark_node *node;
	int line;
	size_t order;
} Leaf;

typedef struct {
	Buf *out;
	int written;   /* the line that the output has reached */
	int line;      /* the file's line on which `source` starts */
	Str source;    /* what is left of the leaf in hand; a NUL follows it */
	int links;     /* open ones, whose text is written */
	bool in_title; /* of a heading, which is collected in `title` */
	Buf title, scratch;
	Map ids; /* for each heading's id, how many later headings have asked for it */
} Outline;

static int count_lines(Str text)
{
	int count = 0;
	for (size_t at; (at = str_find(text, '\n')) < text.n; count++)
		text = str_from(text, at + 1);
	return count;
}

/*
 * The positions that cmark-gfm gives to inlines miss the line ends within a link, among others. So
 * the walk keeps its own place in the source. This moves it past the next `part`, if there is one.
 */
static void skip_past(Outline *outline, Str part)
{
	Str *source = &outline->source;
	const char *found = memmem(source->p, source->n, part.p, part.n);
	Str skipped = str_upto(*source, found ? (size_t)(found - source->p) + part.n : source->n);
	outline->line += found ? count_lines(skipped) : 0;
	*source = str_from(*source, skipped.n);
}

/* Passes the signs in a text that would be mistaken for markup. A reference may stand for each. */
static void skip_text(Outline *outline, const char *text)
{
	Str *source = &outline->source;
	for (; (text = strpbrk(text, "[]`")); text++) {
		for (uint32_t c[2] = {0}; source->n && c[0] != (uint32_t)*text;) {
			c[0] = (unsigned char)source->p[0];
			outline->line += c[0] == '\n';
			size_t length = c[0] == '&' ? reference_read(*source, IN_DATA, c) : 0;
			*source = str_from(*source, MAX(length, 1));
		}
	}
}

static void skip_code(Outline *outline)
{
	skip_past(outline, S("`"));
	if (!outline->source.n)
		return;
	Str fence = {outline->source.p - 1, strspn(outline->source.p, "`") + 1};
	outline->source = str_from(outline->source, fence.n - 1);
	skip_past(outline, fence);
}

static void write_html(Outline *outline, Str html)
{
	for (; outline->written < outline->line; outline->written++)
		buf_addc(outline->out, '\n');
	buf_add(outline->out, html);
	outline->written += count_lines(html);
}

static void write_text(Outline *outline, Str text)
{
	size_t start = outline->out->n;
	html_escape(outline->out, text, "\"");
	for (size_t i = start; i < outline->out->n; i++)
		if (outline->out->p[i] == '\n')
			outline->out->p[i] = ' ';
}

static void write_id(Outline *outline, Str id)
{
	buf_add(outline->out, S("<span id=\""));
	write_text(outline, id);
	buf_add(outline->out, S("\"></span>"));
}

static void end_heading(Outline *outline)
{
	Str title = buf_str(&outline->title);
	write_id(outline, heading_slug(&outline->scratch, title, &outline->ids));

	/* Site generators let a heading name its own id, as in {#install}. */
	const char *brace = memrchr(title.p, '{', title.n);
	Str own = brace && str_ends(title, S("}")) ? str_from(title, (size_t)(brace - title.p))
						   : S("");
	str_cut(&own, '#');
	own = str_cut(&own, '}');
	if (own.n)
		write_id(outline, str_cut(&own, ' '));
	outline->title.n = outline->in_title = false;
}

static bool starts_inert_tag(Str text)
{
	for (Str names = S(INERT_TAGS); names.n;) {
		Str name = str_cut(&names, ' ');
		if (str_case_starts(text, name) &&
		    (text.n == name.n || !ascii_letter(text.p[name.n])))
			return true;
	}
	return false;
}

static void write_raw(Outline *outline, Str html)
{
	for (Str rest = html; write_html(outline, str_cut(&rest, '<')), rest.n;)
		write_html(outline, starts_inert_tag(rest) ? S("&lt;") : S("<"));

	Tokenizer tokenizer = {.rest = html};
	for (const Token *token; (token = token_next(&tokenizer));) {
		bool opens = token->kind == TOKEN_START;
		if (token->kind == TOKEN_TEXT) {
			if (outline->in_title)
				html_decode(&outline->title, token->text, token->place);
		} else if (token->element == EL_A) {
			outline->links = opens;
		} else if (element_is(token->element, HEADING)) {
			if (outline->in_title)
				end_heading(outline);
			outline->in_title = opens;
		}
	}
	tokenizer_free(&tokenizer);
}

/* A browser would take a backslash for a slash, but GitHub escapes it. */
static void write_url(Outline *outline, Str before, Str url, Str after)
{
	write_html(outline, before);
	if (url_scheme_of(url).n)
		write_text(outline, url);
	else
		while (write_text(outline, str_cut(&url, '\\')), url.n)
			write_html(outline, S("%5C"));
	write_html(outline, after);
}

/* Its text is the URL, or the URL less the scheme that cmark-gfm has added. */
static bool is_bare_url(cmark_node *link)
{
	cmark_node *text = cmark_node_first_child(link);
	Str url = str_of(cmark_node_get_url(link)), own = str_of(cmark_node_get_literal(text));
	return own.n && url_scheme_of(url).n && str_ends(url, own);
}

static void enter_inline(Outline *outline, cmark_node *node)
{
	cmark_node_type type = cmark_node_get_type(node);
	Str text = str_of(cmark_node_get_literal(node));
	if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
		if (!is_bare_url(node))
			skip_past(outline, S("["));
		bool image = type == CMARK_NODE_IMAGE;
		write_url(outline, image ? S("<img src=\"") : S("<a href=\""),
			  str_of(cmark_node_get_url(node)), S("\">"));
		outline->links += !image;
	} else if (type == CMARK_NODE_HTML_INLINE) {
		write_raw(outline, text);
		skip_past(outline, text);
	} else if (type == CMARK_NODE_FOOTNOTE_REFERENCE) {
		skip_past(outline, S("]"));
	} else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
		skip_past(outline, S("\n"));
		write_text(outline, outline->links ? S(" ") : S(""));
	} else if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE) {
		if (type == CMARK_NODE_CODE)
			skip_code(outline);
		else
			skip_text(outline, text.p);
		if (outline->links)
			write_text(outline, text);
		if (outline->in_title &&
		    cmark_node_get_type(cmark_node_parent(node)) != CMARK_NODE_IMAGE)
			buf_add(&outline->title, text);
	}
}

static void leave_link(Outline *outline, cmark_node *link)
{
	Str *source = &outline->source;
	if (cmark_node_get_type(link) == CMARK_NODE_LINK) {
		buf_add(outline->out, S("</a>"));
		outline->links = 0;
	}
	if (is_bare_url(link))
		return;
	skip_past(outline, S("]"));
	if (str_starts(*source, S("[")) || str_starts(*source, S("(")))
		skip_past(outline, source->p[0] == '[' ? S("]") : S(")"));
}

static void write_leaf(Outline *outline, const Leaf *leaf)
{
	cmark_node_type type = cmark_node_get_type(leaf->node);
	outline->line = leaf->line;
	if (type == CMARK_NODE_HTML_BLOCK) {
		write_raw(outline, str_of(cmark_node_get_literal(leaf->node)));
		return;
	}
	outline->source = str_of(cmark_node_get_string_content(leaf->node));
	outline->in_title |= type == CMARK_NODE_HEADING;
	if (!outline->in_title && !strpbrk(outline->source.p, "[<:@") &&
	    !strstr(outline->source.p, "www."))
		return;
	cmark_iter *walk = cmark_iter_new(leaf->node);
	for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
		cmark_node *node = cmark_iter_get_node(walk);
		if (event == CMARK_EVENT_ENTER)
			enter_inline(outline, node);
		else if (cmark_node_get_url(node))
			leave_link(outline, node);
	}
	cmark_iter_free(walk);
	if (type == CMARK_NODE_HEADING)
		end_heading(outline);
}

static int lines_of(cmark_node *node)
{
	return count_lines(str_of(cmark_node_get_string_content(node)));
}

/*
 * The line on which a leaf's text starts, or 0 for any other node. For cmark-gfm, a node starts
 * with any definitions of references above it, and a table starts with a paragraph just above it.
 */
static int first_line(cmark_node *node)
{
	cmark_node_type type = cmark_node_get_type(node);
	int start = cmark_node_get_start_line(node), end = cmark_node_get_end_line(node);
	if (type == CMARK_NODE_HTML_BLOCK)
		return start;
	if (type == CMARK_NODE_HEADING) /* one that is underlined ends on the line after that */
		return MAX(start, end - 1 - lines_of(node));
	if (type == CMARK_NODE_PARAGRAPH)
		return start ? end + 1 - lines_of(node)
			     : cmark_node_get_start_line(cmark_node_next(node));
	if (strcmp(cmark_node_get_type_string(node), "table_cell") != 0)
		return 0;
	cmark_node *row = cmark_node_parent(node);
	return cmark_node_previous(row) ? start : start - 1 + lines_of(cmark_node_parent(row));
}

static int by_line(const void *left, const void *right)
{
	const Leaf *a = left, *b = right;
	return a->line != b->line ? a->line - b->line
				  : (a->order > b->order) - (a->order < b->order);
}

/* The leaves are sorted, since cmark-gfm moves footnotes to the end. */
static void write_document(Outline *outline, cmark_node *document)
{
	ARRAY(Leaf) leaves = {0};
	cmark_iter *walk = cmark_iter_new(document);
	for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
		Leaf leaf = {cmark_iter_get_node(walk), .order = leaves.n};
		if (event != CMARK_EVENT_ENTER || !(leaf.line = first_line(leaf.node)))
			continue;
		PUSH(leaves, leaf);
		cmark_iter_reset(walk, leaf.node, CMARK_EVENT_EXIT);
	}
	cmark_iter_free(walk);
	if (leaves.n)
		qsort(leaves.at, leaves.n, sizeof(Leaf), by_line);
	for (size_t i = 0; i < leaves.n; i++)
		write_leaf(outline, &leaves.at[i]);
	free(leaves.at);
}

/* YAML between lines of ---, or TOML between lines of +++; empty if the text starts otherwise. */
static Str front_matter(Str text)
{
	Str rest = text, fence = str_trim(str_cut(&rest, '\n')), after = rest;
	if (str_listed(S("--- +++"), ' ', fence) && str_trim(str_cut(&after, '\n')).n)
		while (rest.n)
			if (str_starts(str_cut(&rest, '\n'), fence))
				return str_upto(text, text.n - rest.n);
	return S("");
}

/* Whether some URL stands outside the parentheses of a link. Finding those doubles the work. */
static bool may_have_bare_url(Str text)
{
	for (const char *at = text.p; (at = memmem(at, (size_t)(text.p + text.n - at), "://", 3));
	     at++) {
		Str before = {text.p, (size_t)(at - text.p)};
		if (!str_ends(before, S("](https")) && !str_ends(before, S("](http")))
			return true;
	}
	return str_contains(text, S("www.")) || str_contains(text, S("@"));
}

static cmark_node *parse(Str text)
{
	cmark_gfm_core_extensions_ensure_registered();
	cmark_parser *parser =
		cmark_parser_new_with_mem(CMARK_OPT_FOOTNOTES, cmark_get_arena_mem_allocator());
	cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
	if (may_have_bare_url(text))
		cmark_parser_attach_syntax_extension(parser,
						     cmark_find_syntax_extension("autolink"));
	cmark_parser_feed(parser, text.p, text.n);
	return cmark_parser_finish(parser);
}

void markdown_outline(Buf *html, Str file)
{
	Document source = {0};
	document_read(&source, S("text/markdown"), S(""), file);
	document_repair(&source);
	Str front = front_matter(source.text);
	Outline outline = {html, .written = 1 - count_lines(front)};
	write_id(&outline, S("readme")); /* GitHub's own, for the box around the file */
	write_document(&outline, parse(str_from(source.text, front.n)));
	/* The arena clears 4 MB after each reset, which is more work than a small file is. */
	static size_t parsed;
	if ((parsed += file.n + LEAST_IN_ARENA) > MOST_IN_ARENA) {
		cmark_arena_reset();
		parsed = 0;
	}
	buf_free(&source.decoded);
	buf_free(&outline.title);
	buf_free(&outline.scratch);
	map_free(&outline.ids, free);
}
