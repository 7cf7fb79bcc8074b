#include "extract/script_shell.h"

#include "html/tokenizer.h"

enum { LOADING_LENGTH = 32 };

static bool is_content(Str text)
{
	text = str_trim(text);
	return text.n && !str_eq(text, S("&nbsp;")) &&
	       !(text.n <= LOADING_LENGTH && str_case_starts(text, S("loading")));
}

static bool is_program(const Token *tag)
{
	Str type = str_trim(token_attribute(tag, S("type")));
	return tag->element == EL_SCRIPT &&
	       (!type.n || str_case_eq(type, S("module")) || str_ends(type, S("script")));
}

static bool is_link(const Token *tag)
{
	return tag->element == EL_FRAME || tag->element == EL_IFRAME ||
	       ((tag->element == EL_A || tag->element == EL_AREA) &&
		token_attribute(tag, S("href")).p);
}

bool is_script_shell(const Document *document)
{
	if (!document_is_html(document))
		return false;
	Tokenizer tokenizer = {.rest = document->text, .xml = document->syntax != SYNTAX_HTML};
	Element hidden = EL_UNKNOWN; /* the open element whose content does not count */
	bool script = false, content = false;
	for (const Token *token; !content && (token = token_next(&tokenizer));) {
		if (hidden) {
			hidden = token->kind == TOKEN_END && token->element == hidden ? EL_UNKNOWN
										      : hidden;
		} else if (token->kind == TOKEN_TEXT) {
			content = is_content(token->text);
		} else if (token->kind == TOKEN_START) {
			script |= is_program(token);
			content = is_link(token);
			if ((element_is(token->element, UNSEEN) || token->element == EL_NOSCRIPT) &&
			    !(token->self_closing && (tokenizer.xml || token->foreign)))
				hidden = token->element;
		}
	}
	tokenizer_free(&tokenizer);
	return script && !content;
}
