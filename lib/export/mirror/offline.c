#include "export/mirror/offline.h"

#include "html/raw_text.h"
#include "html/tokenizer.h"
#include "scan/source_map.h"
#include "scan/values.h"

typedef struct {
	Edits *edits;
	const char *charset;
	bool scriptless, xml;
	const SourceMap *map; /* whose text is being read, within a srcdoc */
} Editor;

static void remove_between(const Editor *editor, const char *start, const char *end)
{
	edits_add(editor->edits, source_map_find(editor->map, (Str){start, (size_t)(end - start)}),
		  S(""));
}

/* `tag_end` is just past the tag's closing bracket. */
static void remove_attribute(const Editor *editor, const Attribute *attribute, const char *tag_end)
{
	const char *start = attribute->name.p, *end = start + attribute->name.n;
	Str value = attribute->value;
	if ((uintptr_t)value.p - (uintptr_t)end < (uintptr_t)(tag_end - end))
		end = value.p + value.n + (value.p[-1] == '"' || value.p[-1] == '\'');
	start -= ascii_space(start[-1]) && (ascii_space(*end) || *end == '>');
	remove_between(editor, start, end);
}

/* Whether the element would keep the page from loading, or contradict the charset declared. */
static bool is_obstacle(const Editor *editor, const Token *tag)
{
	Str equivalent = str_trim(token_attribute(tag, S("http-equiv")));
	if (tag->element != EL_META || (editor->xml && !tag->self_closing))
		return false;
	return str_case_eq(equivalent, S("content-security-policy")) ||
	       (editor->charset && (token_attribute(tag, S("charset")).p ||
				    str_case_eq(equivalent, S("content-type"))));
}

/* Scripts of other types, such as JSON-LD, are data. */
static bool is_program(const Token *tag)
{
	Str type = str_trim(token_attribute(tag, S("type")));
	return tag->element == EL_SCRIPT &&
	       (!type.n || has_any_word(type, S("module text/javascript application/javascript")));
}

/* No script will move the URL of a lazy image to the attribute that `shown` names, so this does. */
static void wake_image(const Editor *editor, const Token *tag, const char *tag_end, Str lazy_names,
		       Str shown)
{
	const Attribute *lazy = NULL, *placeholder = NULL;
	for (size_t i = tag->attributes.n; i--;) {
		const Attribute *attribute = &tag->attributes.at[i];
		if (str_case_eq(attribute->name, shown))
			placeholder = attribute;
		else if (str_trim(attribute->value).n && has_any_word(attribute->name, lazy_names))
			lazy = attribute;
	}
	if (lazy && placeholder)
		remove_attribute(editor, placeholder, tag_end);
	if (lazy)
		edits_add(editor->edits, source_map_find(editor->map, lazy->name), shown);
}

static void edit_tags(const Editor *editor, Str text);

static void edit_attributes(const Editor *editor, const Token *tag, const char *tag_end)
{
	for (size_t i = 0; i < tag->attributes.n; i++) {
		const Attribute *attribute = &tag->attributes.at[i];
		Str name = attribute->name;
		if (str_case_eq(name, S("integrity")) || str_case_eq(name, S("crossorigin")) ||
		    (tag->element == EL_BASE && str_case_eq(name, S("href"))))
			remove_attribute(editor, attribute, tag_end);
	}
	if (editor->scriptless && (tag->element == EL_IMG || tag->element == EL_SOURCE)) {
		wake_image(editor, tag, tag_end, S(LAZY_SRC), S("src"));
		wake_image(editor, tag, tag_end, S(LAZY_SRCSET), S("srcset"));
	}
	Str srcdoc = tag->element == EL_IFRAME ? token_attribute(tag, S("srcdoc")) : S("");
	if (srcdoc.n && source_map_depth(editor->map) < SRCDOC_DEPTH) {
		SourceMap map = {.outer = editor->map};
		Editor inner = {editor->edits, .scriptless = editor->scriptless, .map = &map};
		edit_tags(&inner, source_map_decode(&map, srcdoc, true));
		source_map_free(&map);
	}
}

static void edit_tags(const Editor *editor, Str text)
{
	Tokenizer tokenizer = {.rest = text, .xml = editor->xml, .tags_only = true};
	for (const Token *tag; (tag = token_next(&tokenizer));) {
		if (tag->kind != TOKEN_START)
			continue;
		const char *start = tag->text.p - 1;
		if (editor->scriptless && tokenizer.raw_text_of && is_program(tag)) {
			Str rest = tokenizer.rest;
			rest = str_from(rest, raw_text_length(rest, EL_SCRIPT));
			str_cut(&rest, '>');
			remove_between(editor, start, rest.p);
		} else if (is_obstacle(editor, tag) ||
			   (tag->element == EL_BASE && !editor->xml && tag->attributes.n == 1 &&
			    token_attribute(tag, S("href")).p)) {
			remove_between(editor, start, tokenizer.rest.p);
		} else {
			edit_attributes(editor, tag, tokenizer.rest.p);
		}
	}
	tokenizer_free(&tokenizer);
}

/* Where the head's first child goes: after whichever of doctype, html and head start the text. */
static const char *start_of_head(Str text, bool xml)
{
	Tokenizer tokenizer = {.rest = text, .xml = xml};
	const char *place = text.p;
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT && !str_trim(token->text).n)
			continue;
		if (token->kind != TOKEN_DOCTYPE &&
		    (token->kind != TOKEN_START ||
		     (token->element != EL_HTML && token->element != EL_HEAD)))
			break;
		place = tokenizer.rest.p;
	}
	tokenizer_free(&tokenizer);
	return place;
}

/* Where the body's last child goes: before its end tag, or else at the end of the text. */
static const char *end_of_body(Str text, bool xml)
{
	Tokenizer tokenizer = {.rest = text, .xml = xml};
	const char *place = text.p + text.n;
	for (const Token *tag; (tag = token_next(&tokenizer));)
		if (tag->kind == TOKEN_END && tag->element == EL_BODY)
			place = tag->text.p - S("</").n;
	tokenizer_free(&tokenizer);
	return place;
}

/* The marks of the frameworks that send whole pages, and then take them over with a router. */
static bool shows_router(const Token *token)
{
	if (token->kind == TOKEN_TEXT)
		return token->place == IN_RAW_TEXT &&
		       (str_contains(token->text, S("self.__next_f")) ||
			str_contains(token->text, S("__sveltekit_")));
	if (token->element == EL_META && str_eq(token_attribute(token, S("name")), S("generator")))
		return has_any_word(token_attribute(token, S("content")),
				    S("vitepress vuepress rspress"));
	return token->element == EL_DIV && has_any_word(token_attribute(token, S("id")),
							S("__docusaurus __next __nuxt ___gatsby"));
}

bool offline_has_router(const Document *document)
{
	Tokenizer tokenizer = {.rest = document->text, .xml = document->syntax != SYNTAX_HTML};
	bool router = false,
	     links = false; /* a page without links is a shell, and needs its scripts */
	for (const Token *token; !(router && links) && (token = token_next(&tokenizer));) {
		router |= shows_router(token);
		links |= token->kind == TOKEN_START && token->element == EL_A;
	}
	tokenizer_free(&tokenizer);
	return router && links;
}

void offline_edit(Edits *edits, const Document *document, Additions additions, bool scriptless)
{
	const char *charset = additions.charset;
	Editor editor = {edits, charset, scriptless, .xml = document->syntax != SYNTAX_HTML};
	Buf head = {0};
	if (charset)
		buf_printf(&head, "<meta charset=\"%s\">", charset);
	/* The policy stops what removing elements does not: handlers, and javascript: URLs. */
	if (scriptless)
		buf_add(&head, S("<meta http-equiv=\"Content-Security-Policy\" "
				 "content=\"script-src 'none'\"/>"));
	buf_add(&head, additions.head);
	if (additions.body.n)
		edits_add(edits, (Str){end_of_body(document->text, editor.xml), 0}, additions.body);
	if (head.n)
		edits_add(edits, (Str){start_of_head(document->text, editor.xml), 0},
			  buf_str(&head));
	buf_free(&head);
	edit_tags(&editor, document->text);
}
