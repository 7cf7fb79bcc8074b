#include "html/charset_label.h"

#include "charset/charset.h"
#include "html/tokenizer.h"
#include "http/headers.h"

enum { PRESCAN_SIZE = 1024 };

/* The value after the first `key` that has an equals sign (HTML Standard, 2.5.7). */
static Str value_after(Str text, Str key)
{
	for (; text.n; text = str_from(text, 1)) {
		if (!str_case_starts(text, key))
			continue;
		Str value = str_trim(str_from(text, key.n));
		if (!str_starts(value, S("=")))
			continue;
		value = str_trim(str_from(value, 1));
		if (str_starts(value, S("\"")) || str_starts(value, S("'"))) {
			Str inside = str_from(value, 1);
			size_t end = str_find(inside, value.p[0]);
			return str_upto(inside, end < inside.n ? end : 0);
		}
		size_t n = 0;
		while (n < value.n && !ascii_space(value.p[n]) && value.p[n] != ';')
			n++;
		return str_upto(value, n);
	}
	return S("");
}

/* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
static const char *named_within(Str label)
{
	const char *name = label.n ? charset_named(label) : NULL;
	if (str_case_starts(str_of(name), S("utf-16")))
		return charset_named(S("utf-8"));
	return str_eq(str_of(name), S("x-user-defined")) ? charset_named(S("windows-1252")) : name;
}

const char *charset_in_headers(Str headers)
{
	return charset_named(content_type_of(headers).charset);
}

static const char *charset_in_meta(const Token *meta)
{
	const char *name = named_within(token_attribute(meta, S("charset")));
	if (name || !str_case_eq(token_attribute(meta, S("http-equiv")), S("content-type")))
		return name;
	return named_within(value_after(token_attribute(meta, S("content")), S("charset")));
}

/* HTML Standard, 13.2.3.2. A meta later in the head makes a browser start again, so it counts. */
const char *charset_in_html(Str body)
{
	Tokenizer tokenizer = {.rest = body, .tags_only = true};
	const char *name = NULL;
	bool in_head = true;
	for (const Token *token; !name && (token = token_next(&tokenizer));) {
		if (token->kind != TOKEN_START)
			continue;
		if (!in_head && token->text.p - body.p > PRESCAN_SIZE)
			break;
		if (token->element == EL_META)
			name = charset_in_meta(token);
		in_head &= element_is(token->element, METADATA) || token->element == EL_HTML ||
			   token->element == EL_HEAD || token->element == EL_NOSCRIPT;
	}
	tokenizer_free(&tokenizer);
	return name;
}

const char *charset_in_xml(Str body)
{
	Str start = str_trim(str_upto(body, PRESCAN_SIZE));
	if (!str_starts(start, S("<?xml")))
		return NULL;
	return named_within(value_after(str_cut(&start, '>'), S("encoding")));
}

/* CSS Syntax Module Level 3, 3.2. */
const char *charset_in_css(Str body)
{
	Str start = str_upto(body, PRESCAN_SIZE);
	if (!str_eq(str_cut(&start, '"'), S("@charset ")))
		return NULL;
	return named_within(str_cut(&start, '"'));
}
