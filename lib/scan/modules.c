#include "scan/modules.h"

#include "base/utf8.h"
#include "url/url.h"

typedef enum { JS_END, JS_WORD, JS_STRING, JS_PUNCTUATION, JS_LITERAL } JsKind;

typedef struct {
	JsKind kind;
	Str text; /* of a string, without its quotes */
} JsToken;

/* Splits JavaScript well enough to tell code from comments, strings, templates and patterns. */
typedef struct {
	Str rest;
	JsToken token, previous;
	size_t braces;           /* that are open */
	ARRAY(size_t) templates; /* for each open ${, the value of `braces` before it */
} Lexer;

static bool is_word_byte(char c)
{
	return ascii_letter(c) || ascii_digit(c) || c == '_' || c == '$' || c & 0x80;
}

static Str take(Lexer *lexer, size_t count)
{
	Str head = str_upto(lexer->rest, count);
	lexer->rest = str_from(lexer->rest, head.n);
	return head;
}

static void skip_spaces_and_comments(Lexer *lexer)
{
	for (Str *rest = &lexer->rest; rest->n;) {
		if (ascii_space(rest->p[0])) {
			take(lexer, 1);
		} else if (str_starts(*rest, S("//"))) {
			str_cut(rest, '\n');
		} else if (str_starts(*rest, S("/*"))) {
			const char *end = memmem(rest->p + 2, rest->n - 2, "*/", 2);
			take(lexer, end ? (size_t)(end + 2 - rest->p) : rest->n);
		} else {
			return;
		}
	}
}

/* Takes the rest of a string or a pattern. Neither spans lines, so a wrong guess ends with one. */
static Str take_quoted(Lexer *lexer, char closer)
{
	Str rest = lexer->rest;
	size_t n = 0;
	for (bool in_class = false;
	     n < rest.n && rest.p[n] != '\n' && (rest.p[n] != closer || in_class); n++) {
		if (rest.p[n] == '\\')
			n++;
		else if (closer == '/' && (rest.p[n] == '[' || rest.p[n] == ']'))
			in_class = rest.p[n] == '[';
	}
	take(lexer, n + 1);
	return str_upto(rest, n);
}

/* Takes a template's text. Returns whether it stopped at a ${, which code follows. */
static bool take_template(Lexer *lexer)
{
	while (lexer->rest.n) {
		char c = take(lexer, 1).p[0];
		if (c == '`')
			break;
		if (c == '\\') {
			take(lexer, 1);
		} else if (c == '$' && str_starts(lexer->rest, S("{"))) {
			take(lexer, 1);
			PUSH(lexer->templates, lexer->braces);
			return true;
		}
	}
	return false;
}

/* Whether a slash after this token starts a pattern. After a value, it divides. */
static bool expects_value(JsToken token)
{
	if (token.kind == JS_WORD)
		return str_listed(S("return typeof case in of void throw else do yield await"), ' ',
				  token.text);
	return token.kind == JS_END ||
	       (token.kind == JS_PUNCTUATION && !strchr(")]+-", token.text.p[0]));
}

static JsToken read_token(Lexer *lexer)
{
	size_t n = 0;
	while (n < lexer->rest.n && is_word_byte(lexer->rest.p[n]))
		n++;
	if (n)
		return (JsToken){JS_WORD, take(lexer, n)};
	Str sign = take(lexer, 1);
	char c = sign.p[0];
	if (c == '"' || c == '\'')
		return (JsToken){JS_STRING, take_quoted(lexer, c)};
	if (c == '/' && expects_value(lexer->previous))
		return (JsToken){JS_LITERAL, take_quoted(lexer, c)};
	bool resumes = c == '}' && lexer->templates.n &&
		       lexer->templates.at[lexer->templates.n - 1] == lexer->braces;
	lexer->templates.n -= resumes;
	if (c == '`' || resumes)
		return (JsToken){take_template(lexer) ? JS_PUNCTUATION : JS_LITERAL, sign};
	lexer->braces += (size_t)(c == '{') - (c == '}');
	return (JsToken){JS_PUNCTUATION, sign};
}

static bool next_token(Lexer *lexer)
{
	skip_spaces_and_comments(lexer);
	lexer->previous = lexer->token;
	lexer->token = lexer->rest.n ? read_token(lexer) : (JsToken){0};
	return lexer->token.kind != JS_END;
}

/* Undoes \xHH, \uHHHH and the escape of a sign, which are all that a URL would have. */
static Str decode_string(Str text, Buf *out)
{
	out->n = 0;
	while (buf_add(out, str_cut(&text, '\\')), text.n) {
		size_t digits = text.p[0] == 'u' ? 4 : text.p[0] == 'x' ? 2 : 0, n = 1;
		uint32_t c = 0;
		while (n <= digits && n < text.n && hex_digit(text.p[n]) >= 0)
			c = c * 16 + (uint32_t)hex_digit(text.p[n++]);
		if (digits)
			utf8_add(out, c);
		else
			buf_addc(out, text.p[0]);
		text = str_from(text, n);
	}
	return buf_str(out);
}

static bool token_is(JsToken token, JsKind kind, Str text)
{
	return token.kind == kind && str_eq(token.text, text);
}

/* On one line, a string can follow these two words only in a declaration (ECMA-262, 16.2). */
void modules_imported(Str script, ModuleVisitor *visit, void *context)
{
	Lexer lexer = {.rest = script};
	Buf specifier = {0};
	while (next_token(&lexer))
		if (lexer.token.kind == JS_STRING &&
		    (token_is(lexer.previous, JS_WORD, S("from")) ||
		     token_is(lexer.previous, JS_WORD, S("import"))))
			visit(context, S(""), decode_string(lexer.token.text, &specifier),
			      lexer.token.text);
	buf_free(&specifier);
	free(lexer.templates.at);
}

void modules_mapped(Str json, ModuleVisitor *visit, ModuleVisitor *visit_key, void *context)
{
	bool in_integrity = false;
	Lexer lexer = {.rest = json};
	Buf name = {0}, specifier = {0};
	while (next_token(&lexer)) {
		Str text = lexer.token.text;
		if (token_is(lexer.token, JS_PUNCTUATION, S("{")))
			in_integrity = str_eq(buf_str(&name), S("integrity"));
		if (lexer.token.kind != JS_STRING)
			continue;
		if (token_is(lexer.previous, JS_PUNCTUATION, S(":")))
			visit(context, buf_str(&name), decode_string(text, &specifier), text);
		else if (specifier_is_url(decode_string(text, &name)) && !in_integrity)
			visit_key(context, S(""), buf_str(&name), text);
	}
	buf_free(&name);
	buf_free(&specifier);
	free(lexer.templates.at);
}

void manifest_images(Str json, void (*visit)(void *context, Str url, Str spelling), void *context)
{
	Lexer lexer = {.rest = json};
	Buf url = {0};
	Str member = {0}, name = {0}; /* the last names in the outermost object, and in any */
	for (int depth = 0; next_token(&lexer);) {
		depth += token_is(lexer.token, JS_PUNCTUATION, S("{")) -
			 token_is(lexer.token, JS_PUNCTUATION, S("}"));
		Str text = lexer.token.text;
		if (lexer.token.kind != JS_STRING)
			continue;
		if (!token_is(lexer.previous, JS_PUNCTUATION, S(":")))
			*(depth == 1 ? &member : &name) = text;
		else if (depth > 1 && str_eq(name, S("src")) &&
			 str_listed(S("icons screenshots shortcuts"), ' ', member))
			visit(context, decode_string(text, &url), text);
	}
	buf_free(&url);
	free(lexer.templates.at);
}

bool specifier_is_url(Str specifier)
{
	return str_starts(specifier, S("/")) || str_starts(specifier, S("./")) ||
	       str_starts(specifier, S("../")) || url_scheme_of(specifier).n;
}
