#include "scan/tag_pass.h"

#include "html/tokenizer.h"
#include "scan/anchor.h"
#include "scan/values.h"

/* The meta elements of Open Graph and of Twitter's cards whose content is a URL. */
#define SOCIAL_URLS                                                                                \
	"og:url og:image og:image:url og:image:secure_url og:video og:audio twitter:image "        \
	"twitter:image:src"

/* A page that is longer than this and refreshes in a noscript has content of its own. */
enum { LONGEST_STUB = 2048 };

static void see_meta(TagPass *pass, const Token *tag)
{
	Values *values = &pass->values;
	Str content = token_attribute(tag, S("content"));
	if (content.p && str_case_eq(attributes_value(values, tag, S("http-equiv")), S("refresh")))
		PUSH(values->list, (Value){content, "refresh", AS_REFRESH, .kind = WANT_LINKS,
					   .moves = refresh_is_prompt(content) &&
						    (tag->text.p > pass->noscript_end ||
						     pass->text.n <= LONGEST_STUB)});
	if ((pass->wanted & WANT_METADATA) && str_trim(content).n &&
	    (has_any_word(token_attribute(tag, S("property")), S(SOCIAL_URLS)) ||
	     has_any_word(token_attribute(tag, S("name")), S(SOCIAL_URLS))))
		PUSH(values->list, (Value){content, "meta", .kind = WANT_METADATA});
	if (has_any_word(attributes_value(values, tag, S("name")), S("robots swim")))
		pass->nofollow |= says_nofollow(attributes_value(values, tag, S("content")));
}

/* Notes where the text of the anchor just collected lies, and ends that of the one before. */
static void see_anchor(TagPass *pass, const Token *tag, Str after)
{
	Values *values = &pass->values;
	if (pass->anchor) {
		Str *content = &values->list.at[pass->anchor - 1].content;
		content->n = (size_t)(tag->text.p - 1 - content->p);
	}
	Value *value = &values->list.at[values->list.n - 1];
	pass->anchor = tag->element == EL_A ? values->list.n : 0;
	value->content = pass->anchor ? after : S("");
	value->in_template = pass->templates;
	value->action = (pass->wanted & WANT_ACTIONS) &&
			str_find(value->source, '?') < value->source.n &&
			has_any_word(attributes_value(values, tag, S("rel")), S("nofollow"));
	/* A link with a fragment leads to a part of a page, or else a script handles it. */
	size_t hash = str_find(value->source, '#');
	if ((pass->wanted & WANT_LOGOUTS) && hash &&
	    (hash == value->source.n || value->source.p[hash - 1] == '&')) {
		value->logout = anchor_tag_logs_out(tag, &values->scratch);
		value->may_log_out = true;
	}
}

static size_t length_before(Str text, Str part)
{
	const char *found = memmem(text.p, text.n, part.p, part.n);
	return found ? (size_t)(found - text.p) : text.n;
}

static void see_start(TagPass *pass, const Token *tag, Str after)
{
	Values *values = &pass->values;
	Element element = tag->element;
	size_t before = values->list.n;
	attributes_collect(values, tag, pass->wanted);
	if ((element == EL_A || element == EL_AREA) && values->list.n > before &&
	    values->list.at[values->list.n - 1].kind == WANT_LINKS)
		see_anchor(pass, tag, after);
	else if (tag->foreign)
		return;
	else if (element == EL_NOSCRIPT && after.p > pass->noscript_end)
		pass->noscript_end = after.p + length_before(after, S("</noscript"));
	else if (element == EL_TEMPLATE)
		pass->templates++;
	else if (element == EL_META && !pass->templates)
		see_meta(pass, tag);
	else if (element == EL_BASE && !pass->templates && !pass->base_href.p)
		pass->base_href = token_attribute(tag, S("href"));
}

/* Associating Style Sheets with XML documents, 4: instructions before the root element. */
static void see_prolog(TagPass *pass)
{
	for (Str rest = pass->text; str_cut(&rest, '<'), rest.n && !ascii_letter(rest.p[0]);) {
		Str instruction = str_cut(&rest, '>');
		const char *href = memmem(instruction.p, instruction.n, "href=", 5);
		if (!href || !str_starts(instruction, S("?xml-stylesheet")))
			continue;
		Str quoted = str_from(instruction, (size_t)(href + 5 - instruction.p));
		Str inside = str_from(quoted, quoted.n > 0);
		if (inside.n)
			PUSH(pass->values.list,
			     (Value){str_cut(&inside, quoted.p[0]), "link", .kind = WANT_ASSETS});
	}
}

/* How to read the text after a start tag, or AS_URL if it has no URLs. */
static Reading reading_of_text(Values *values, const Token *tag)
{
	if (tag->element == EL_STYLE)
		return AS_SHEET;
	if (tag->element != EL_SCRIPT || token_attribute(tag, S("src")).p)
		return AS_URL;
	Str type = attributes_value(values, tag, S("type"));
	return str_case_eq(type, S("module"))      ? AS_MODULE
	       : str_case_eq(type, S("importmap")) ? AS_IMPORT_MAP
						   : AS_URL;
}

void tag_pass_run(TagPass *pass)
{
	if (pass->xml)
		see_prolog(pass);
	bool matters[ELEMENT_COUNT];
	attributes_mark_holders(matters, pass->wanted);
	matters[EL_BASE] = matters[EL_META] = matters[EL_NOSCRIPT] = matters[EL_TEMPLATE] = true;
	pass->noscript_end = pass->text.p;
	bool styles = matters[EL_STYLE] = pass->wanted & WANT_ASSETS;
	Reading reading = AS_URL;
	Tokenizer tokenizer = {.rest = pass->text, .xml = pass->xml, .tags_only = true};
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_START &&
		    (matters[token->element] || (styles && attributes_may_style(token)))) {
			see_start(pass, token, tokenizer.rest);
			reading = reading_of_text(&pass->values, token);
			tokenizer.tags_only = reading == AS_URL;
		} else if (token->kind != TOKEN_TEXT) {
			pass->templates -= token->element == EL_TEMPLATE &&
					   token->kind == TOKEN_END && pass->templates;
			tokenizer.tags_only = true;
		} else if (!tokenizer.tags_only) {
			bool has_references = reading == AS_SHEET && token->place != IN_RAW_TEXT;
			PUSH(pass->values.list,
			     (Value){token->text, "script", has_references ? AS_STYLE : reading,
				     .kind = WANT_ASSETS});
		}
	}
	tokenizer_free(&tokenizer);
}
