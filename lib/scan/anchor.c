#include "scan/anchor.h"

#include "url/logout.h"

/* An anchor that is never closed would otherwise hold the rest of the page. */
enum { ANCHOR_TEXT_LIMIT = 1024 };

static Str collapse_spaces(Buf *text)
{
	size_t kept = 0;
	for (size_t i = 0; i < text->n; i++) {
		if (!ascii_space(text->p[i]))
			text->p[kept++] = text->p[i];
		else if (kept && text->p[kept - 1] != ' ')
			text->p[kept++] = ' ';
	}
	text->n = kept - (kept && text->p[kept - 1] == ' ');
	return buf_str(text);
}

Str anchor_text(Str content, bool xml, Buf *out)
{
	Tokenizer tokenizer = {.rest = content, .xml = xml};
	bool hidden = false;
	out->n = 0;
	for (const Token *token; out->n < ANCHOR_TEXT_LIMIT && (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT && !hidden)
			html_decode(out, token->text, token->place);
		if (token->kind != TOKEN_START && token->kind != TOKEN_END)
			continue;
		if (token->element == EL_A)
			break;
		hidden = token->kind == TOKEN_START &&
			 (token->element == EL_SCRIPT || token->element == EL_STYLE);
		if (token->element == EL_IMG) {
			buf_addc(out, ' ');
			html_decode(out, token_attribute(token, S("alt")), IN_ATTRIBUTE);
		}
		if (token->element == EL_IMG || element_is(token->element, OWN_LINE))
			buf_addc(out, ' ');
	}
	tokenizer_free(&tokenizer);
	return collapse_spaces(out);
}

/* A look at the first letters spares nearly every anchor the reading of its text. */
static bool may_log_out(Str content)
{
	while (content.n > 2 && (content.p[0] == '<' || ascii_space(content.p[0]))) {
		if (content.p[0] != '<')
			content = str_from(content, 1);
		else if (ascii_lower(content.p[1]) == 'i' && ascii_lower(content.p[2]) == 'm')
			return true;
		else
			str_cut(&content, '>');
	}
	return text_may_log_out(content);
}

bool anchor_logs_out(Str content, bool xml, Buf *scratch)
{
	return may_log_out(content) && text_logs_out(anchor_text(content, xml, scratch));
}

bool anchor_tag_logs_out(const Token *tag, Buf *scratch)
{
	for (size_t i = 0; i < tag->attributes.n; i++) {
		Str name = tag->attributes.at[i].name, label = tag->attributes.at[i].value;
		char initial = ascii_lower(name.p[0]);
		if (((initial == 't' && str_case_eq(name, S("title"))) ||
		     (initial == 'a' && str_case_eq(name, S("aria-label")))) &&
		    text_may_log_out(label) && text_logs_out(html_value(label, scratch)))
			return true;
	}
	return false;
}
