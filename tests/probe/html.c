/*
 * html tokens|tree|json|text: shows what lib/html makes of each line, which is a word, a tab and
 * escaped source. The word is the element whose raw text comes first, or the media type.
 */
#include "base/json.h"
#include "common/cli.h"
#include "html/parser.h"
#include "html/tokenizer.h"
#include "html/tree.h"
#include "record/escape.h"
#include "record/record.h"
#include "text/text.h"

static void add_decoded(Buf *out, Str source, Place place)
{
	Buf text = {0};
	html_decode(&text, source, place);
	buf_addc(out, ',');
	json_add_string(out, buf_str(&text));
	buf_free(&text);
}

/* As a JSON list of [kind, text] and [kind, name, attribute, value...]. */
static void show_tokens(Buf *out, Str word, Str source)
{
	Tokenizer tokenizer = {.rest = source, .raw_text_of = element_named(word)};
	static const char *const kinds[] = {"Character", "StartTag", "EndTag", "DOCTYPE"};
	const char *comma = "";
	buf_addc(out, '[');
	for (const Token *token; (token = token_next(&tokenizer)); comma = ",") {
		bool start = token->kind == TOKEN_START;
		buf_printf(out, "%s[\"%s\"", comma, kinds[token->kind]);
		add_decoded(out, token->text,
			    token->kind == TOKEN_TEXT ? token->place : IN_RAW_TEXT);
		if (start)
			buf_add(out, token->self_closing ? S(",true") : S(",false"));
		for (size_t i = 0; start && i < token->attributes.n; i++) {
			Str name = token->attributes.at[i].name;
			add_decoded(out, name, IN_RAW_TEXT);
			add_decoded(out, token_attribute(token, name), IN_ATTRIBUTE);
		}
		buf_addc(out, ']');
	}
	buf_addc(out, ']');
	tokenizer_free(&tokenizer);
}

/* As markup with every tag written, and no attributes. */
static void show_children(Buf *out, const xmlNode *parent)
{
	for (const xmlNode *node = parent->children; node; node = node->next) {
		if (node->type == XML_TEXT_NODE) {
			escape(out, str_of((const char *)node->content));
		} else {
			buf_printf(out, "<%s>", node->name);
			show_children(out, node);
			buf_printf(out, "</%s>", node->name);
		}
	}
}

/* As [name, {attributes}, child...], in which text is a string. */
static void show_json(Buf *out, const xmlNode *node)
{
	if (node->type == XML_DOCUMENT_NODE)
		node = node->children;
	if (node->type == XML_TEXT_NODE) {
		json_add_string(out, str_of((const char *)node->content));
		return;
	}
	buf_addc(out, '[');
	json_add_string(out, str_of((const char *)node->name));
	buf_add(out, S(",{"));
	for (const xmlAttr *each = node->properties; each; each = each->next) {
		buf_add(out, each->prev ? S(",") : S(""));
		json_add_string(out, str_of((const char *)each->name));
		buf_addc(out, ':');
		show_json(out, each->children);
	}
	buf_addc(out, '}');
	for (const xmlNode *child = node->children; child; child = child->next) {
		buf_addc(out, ',');
		show_json(out, child);
	}
	buf_addc(out, ']');
}

static void build_and_show(Buf *out, Str type, Str source, void (*show)(Buf *, const xmlNode *))
{
	Document document = {0};
	document_read(&document, type, S(""), source);
	Dom dom = {0};
	must(html_parse(&dom, &document, QUERY_NODE_LIMIT));
	xmlDoc *tree = tree_from_dom(&dom);
	show(out, (xmlNode *)tree);
	tree_free(tree);
	dom_free(&dom);
	buf_free(&document.decoded);
}

static void show_tree(Buf *out, Str type, Str source)
{
	build_and_show(out, type, source, show_children);
}

static void show_tree_as_json(Buf *out, Str type, Str source)
{
	build_and_show(out, type, source, show_json);
}

static void show_text(Buf *out, Str type, Str source)
{
	PageText page = {0};
	page_text_read(&page, &(TextRequest){0}, &(TextSource){.type = type, .body = source});
	field_add(out, buf_str(&page.title));
	record_add(out, buf_str(&page.text));
	page_text_free(&page);
}

int main(int argc, char **argv)
{
	Str mode = str_of(argc > 1 ? argv[1] : NULL);
	void (*show)(Buf *, Str, Str) = str_eq(mode, S("tokens")) ? show_tokens
					: str_eq(mode, S("tree")) ? show_tree
					: str_eq(mode, S("json")) ? show_tree_as_json
								  : show_text;
	LineReader input = {.limit = RECORD_LIMIT};
	Buf out = {0}, source = {0};
	while (!input.at_end) {
		must(lines_fill(&input));
		for (Str line; lines_next(&input, &line); cli_spill(&out)) {
			Str word = str_cut(&line, '\t');
			source.n = 0;
			unescape(&source, line);
			show(&out, word, buf_str(&source));
			buf_addc(&out, '\n');
		}
	}
	cli_finish(&out);
	buf_free(&source);
	buf_free(&input.buf);
	return 0;
}
