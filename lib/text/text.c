#include "text/text.h"

#include "html/document.h"
#include "html/token.h"

typedef struct {
	Buf *title, *text;
	Buf decoded;
	Element unseen; /* the outermost open element whose text is not shown */
	size_t unseen_depth, preserving;
	bool in_title, has_title;
} Reader;

void text_collapse(Buf *out, Str text)
{
	char *to = buf_room(out, text.n);
	bool spaced = !out->n || ascii_space(to[-1]);
	for (size_t i = 0; i < text.n; i++) {
		bool space = ascii_space(text.p[i]);
		if (!space || !spaced)
			*to++ = (char)(space ? ' ' : text.p[i]);
		spaced = space;
	}
	out->n = (size_t)(to - out->p);
}

void text_trim(Buf *out)
{
	while (out->n && ascii_space(out->p[out->n - 1]))
		out->n--;
}

static void read_text(Reader *reader, const Token *token)
{
	if (reader->unseen && !reader->in_title)
		return;
	reader->decoded.n = 0;
	html_decode(&reader->decoded, token->text, token->place);
	Str text = buf_str(&reader->decoded);
	Buf *out = reader->in_title ? reader->title : reader->text;
	if (!reader->preserving)
		text_collapse(out, text);
	else /* The newline after <pre> is not part of it. */
		buf_add(out, str_from(text, token->text.p[-1] == '>' && str_starts(text, S("\n")) &&
						    (!out->n || out->p[out->n - 1] == '\n')));
}

static void read_tag(Reader *reader, const Token *tag, bool xml)
{
	Element element = tag->element;
	bool start = tag->kind == TOKEN_START;
	bool opens = start && !(tag->self_closing && (xml || tag->foreign));
	reader->in_title = opens && element == EL_TITLE && !tag->foreign && !reader->has_title &&
			   !reader->unseen;
	reader->has_title |= reader->in_title;
	if (reader->unseen) {
		if (element == reader->unseen && opens)
			reader->unseen_depth++;
		else if (element == reader->unseen && !start && !--reader->unseen_depth)
			reader->unseen = EL_UNKNOWN;
	} else if (opens && element_is(element, UNSEEN) && (element != EL_DESC || tag->foreign)) {
		reader->unseen = element;
		reader->unseen_depth = 1;
	} else if (element_is(element, OWN_LINE)) {
		text_trim(reader->text);
		if (reader->text->n)
			buf_addc(reader->text, '\n');
		if (element_is(element, PRESERVES) && opens)
			reader->preserving++;
		else if (element_is(element, PRESERVES) && !start && reader->preserving)
			reader->preserving--;
	} else if (element == EL_TD || element == EL_TH) {
		text_collapse(reader->text, S(" "));
	}
}

static void read_markup(const Document *document, Buf *title, Buf *text)
{
	Reader reader = {.title = title, .text = text};
	Tokenizer tokenizer = {.rest = document->text, .xml = document->syntax == SYNTAX_XHTML};
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT)
			read_text(&reader, token);
		else if (token->kind != TOKEN_DOCTYPE)
			read_tag(&reader, token, tokenizer.xml);
	}
	text_trim(title);
	text_trim(text);
	tokenizer_free(&tokenizer);
	buf_free(&reader.decoded);
}

void page_text(Str type, Str headers, Str body, Buf *title, Buf *text)
{
	Document document = {0};
	document_read(&document, type, headers, body);
	title->n = text->n = 0;
	if (document_is_html(&document)) {
		read_markup(&document, title, text);
	} else if (str_eq(type, S("text/plain"))) {
		document_repair(&document);
		buf_add(text, document.text);
	}
	buf_free(&document.decoded);
}
