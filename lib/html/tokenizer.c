#include "html/tokenizer.h"

#include "html/raw_text.h"

enum { SPACE = 1, SLASH = 2, CLOSE = 4, EQUALS = 8 };

static const uint8_t classes[256] = {
	[' '] = SPACE,  ['\t'] = SPACE, ['\n'] = SPACE, ['\r'] = SPACE,
	['\f'] = SPACE, ['/'] = SLASH,  ['>'] = CLOSE,  ['='] = EQUALS,
};

static const char *skip_while(const char *p, const char *end, unsigned class)
{
	while (p < end && (classes[(unsigned char)*p] & class))
		p++;
	return p;
}

static const char *skip_until(const char *p, const char *end, unsigned class)
{
	while (p < end && !(classes[(unsigned char)*p] & class))
		p++;
	return p;
}

static Str between(const char *start, const char *end)
{
	return (Str){start, (size_t)(end - start)};
}

/* Returns where the attribute that starts at `p` ends. */
static const char *read_attribute(Attribute *attribute, const char *p, const char *end)
{
	/* Half of all attributes start so, and one comparison is quicker than the loops below. */
	Str usual = S("class=\"");
	if ((size_t)(end - p) >= usual.n && memcmp(p, usual.p, usual.n) == 0) {
		Str rest = between(p + usual.n, end);
		*attribute = (Attribute){{p, S("class").n}, str_cut(&rest, '"')};
		return rest.p;
	}
	const char *name_end = skip_until(p + 1, end, SPACE | SLASH | CLOSE | EQUALS);
	*attribute = (Attribute){between(p, name_end), S("")};
	p = skip_while(name_end, end, SPACE);
	if (p == end || *p != '=')
		return p;
	p = skip_while(p + 1, end, SPACE);
	if (p < end && (*p == '"' || *p == '\'')) {
		Str rest = between(p + 1, end);
		attribute->value = str_cut(&rest, *p);
		return rest.p;
	}
	attribute->value = between(p, skip_until(p, end, SPACE | CLOSE));
	return p + attribute->value.n;
}

/* Reads a tag from its name on. One that the end of the source cuts short does not count. */
static bool read_tag(Tokenizer *tokenizer, TokenKind kind, const char *p)
{
	Token *token = &tokenizer->token;
	const char *end = tokenizer->rest.p + tokenizer->rest.n;
	token->kind = kind;
	token->text = between(p, skip_until(p + 1, end, SPACE | SLASH | CLOSE));
	token->attributes.n = 0;
	for (p += token->text.n;;) {
		const char *next = skip_while(p, end, SPACE | SLASH);
		if (next == end || *next == '>') {
			token->self_closing = next > p && next[-1] == '/';
			tokenizer->rest = between(next + (next < end), end);
			return next < end;
		}
		if (token->attributes.n == token->attributes.room)
			token->attributes.at =
				mem_grow(token->attributes.at, &token->attributes.room,
					 token->attributes.n + 1, sizeof(Attribute));
		p = read_attribute(&token->attributes.at[token->attributes.n++], next, end);
	}
}

/* What the tree builder would tell the tokenizer after this tag. */
static void follow_tag(Tokenizer *tokenizer)
{
	Token *token = &tokenizer->token;
	Element element = token->element =
		element_named_within(token->text, tokenizer->rest.p + tokenizer->rest.n);
	token->foreign = (tokenizer->foreign.depth || element == EL_SVG || element == EL_MATH) &&
			 foreign_follow(&tokenizer->foreign, token);
	if (element_is(element, RAW_TEXT) && token->kind == TOKEN_START && !token->foreign &&
	    !tokenizer->xml)
		tokenizer->raw_text_of = element;
}

static bool take_text(Tokenizer *tokenizer, size_t length, Place place)
{
	Token *token = &tokenizer->token;
	token->kind = TOKEN_TEXT;
	token->text = str_upto(tokenizer->rest, length);
	token->place = place;
	tokenizer->rest = str_from(tokenizer->rest, length);
	return length > 0;
}

/* Returns what precedes `closer` (or all), and moves `rest` past it. */
static Str cut_at(Str *rest, Str closer)
{
	const char *at = memmem(rest->p, rest->n, closer.p, closer.n);
	Str head = at ? between(rest->p, at) : *rest;
	*rest = str_from(*rest, head.n + (at ? closer.n : 0));
	return head;
}

/* A comment ends at --> or --!>, and the first of those may share the dashes of its <!--. */
static size_t comment_length(Str source)
{
	for (size_t n = 4; (n += str_find(str_from(source, n), '>')) < source.n; n++) {
		Str before = str_upto(source, n);
		if (str_ends(before, S("--")) || (n >= 7 && str_ends(before, S("--!"))))
			return n + 1;
	}
	return source.n;
}

/* Reads what starts with <! or <? or </ and is no tag. Returns whether it made a token. */
static bool read_declaration(Tokenizer *tokenizer)
{
	Token *token = &tokenizer->token;
	Str *rest = &tokenizer->rest, cdata = S("<![CDATA["), doctype = S("<!doctype");
	if (str_starts(*rest, S("<!--"))) {
		*rest = str_from(*rest, comment_length(*rest));
	} else if (str_starts(*rest, cdata) &&
		   (tokenizer->xml || foreign_is_current(&tokenizer->foreign))) {
		*rest = str_from(*rest, cdata.n);
		token->kind = TOKEN_TEXT;
		token->text = cut_at(rest, S("]]>"));
		token->place = IN_RAW_TEXT;
		return true;
	} else if (str_case_starts(*rest, doctype)) {
		token->kind = TOKEN_DOCTYPE;
		token->text = str_trim(str_from(str_cut(rest, '>'), doctype.n));
		return true;
	} else {
		cut_at(rest, tokenizer->xml && rest->p[1] == '?' ? S("?>") : S(">"));
	}
	return false;
}

/* Passes over an end tag that is just a name, unless it may end a template or foreign content. */
static bool skip_end_tag(Tokenizer *tokenizer)
{
	Str rest = tokenizer->rest;
	const char *end = rest.p + rest.n;
	const char *close = skip_until(rest.p + 2, end, SPACE | SLASH | CLOSE);
	if (tokenizer->foreign.depth || close == end || *close != '>' ||
	    between(rest.p, close).n == S("</template").n)
		return false;
	tokenizer->rest = between(close + 1, end);
	return true;
}

/* Reads what starts with a less-than sign. Returns whether it made a token. */
static bool read_markup(Tokenizer *tokenizer)
{
	Str rest = tokenizer->rest;
	bool closing = rest.n > 2 && rest.p[1] == '/';
	if (rest.n > 1 && ascii_letter(rest.p[1 + closing])) {
		if (closing && tokenizer->tags_only && skip_end_tag(tokenizer))
			return false;
		if (!read_tag(tokenizer, closing ? TOKEN_END : TOKEN_START, rest.p + 1 + closing))
			return false;
		follow_tag(tokenizer);
		return true;
	}
	if (closing || (rest.n > 1 && (rest.p[1] == '!' || rest.p[1] == '?')))
		return read_declaration(tokenizer);
	return take_text(tokenizer, 1, IN_DATA);
}

const Token *token_next(Tokenizer *tokenizer)
{
	Str *rest = &tokenizer->rest;
	if (tokenizer->raw_text_of) {
		Element element = tokenizer->raw_text_of;
		tokenizer->raw_text_of = EL_UNKNOWN;
		if (take_text(tokenizer, raw_text_length(*rest, element),
			      element == EL_TITLE || element == EL_TEXTAREA ? IN_RCDATA
									    : IN_RAW_TEXT))
			return &tokenizer->token;
	}
	while (rest->n) {
		size_t text = rest->p[0] == '<' ? 0 : str_find(*rest, '<');
		if (!tokenizer->tags_only && take_text(tokenizer, text, IN_DATA))
			return &tokenizer->token;
		*rest = str_from(*rest, text);
		if (rest->n && read_markup(tokenizer))
			return &tokenizer->token;
	}
	return NULL;
}

void tokenizer_free(Tokenizer *tokenizer)
{
	free(tokenizer->token.attributes.at);
}
