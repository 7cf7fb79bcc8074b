#include "link_check/anchors.h"

#include "html/tokenizer.h"
#include "scan/values.h"
#include "url/percent.h"

#include <unicase.h>

static int by_value(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
	return (x > y) - (x < y);
}

/* GitHub puts a prefix before each id. Its script then finds one without that, and in any case. */
static uint64_t hash_of(const Anchors *anchors, Str name)
{
	if (!anchors->as_on_github)
		return str_hash(name);
	if (str_starts(name, S(GITHUB_ID_PREFIX)))
		name = str_from(name, S(GITHUB_ID_PREFIX).n);
	size_t length = 0;
	uint8_t *folded = u8_casefold((const uint8_t *)name.p, name.n, NULL, NULL, NULL, &length);
	uint64_t hash = str_hash(folded ? (Str){(const char *)folded, length} : name);
	free(folded);
	return hash;
}

/* The hash of a name in a template is inverted. */
static void add_anchor(Anchors *anchors, Str source, bool in_template, Buf *scratch)
{
	if (!source.n)
		return;
	uint64_t hash = hash_of(anchors, html_value(source, scratch));
	PUSH(*anchors, in_template ? ~hash : hash);
}

void anchors_read(Anchors *anchors, const Document *document)
{
	Tokenizer tokenizer = {
		.rest = document->text, .xml = document->syntax == SYNTAX_XHTML, .tags_only = true};
	Buf scratch = {0};
	size_t templates = 0;
	for (const Token *tag; (tag = token_next(&tokenizer));) {
		if (tag->kind == TOKEN_END && tag->element == EL_TEMPLATE)
			templates -= templates > 0;
		if (tag->kind != TOKEN_START)
			continue;
		add_anchor(anchors, token_attribute(tag, S("id")), templates, &scratch);
		if (tag->element == EL_A)
			add_anchor(anchors, token_attribute(tag, S("name")), templates, &scratch);
		if (tag->element == EL_META &&
		    str_case_eq(token_attribute(tag, S("http-equiv")), S("refresh"))) {
			Str content = html_value(token_attribute(tag, S("content")), &scratch);
			anchors->refreshes |= refresh_is_prompt(content) && refresh_url(content).n;
		}
		templates += tag->element == EL_TEMPLATE && !(tag->self_closing && tokenizer.xml);
	}
	if (anchors->n) {
		qsort(anchors->at, anchors->n, sizeof *anchors->at, by_value);
		anchors->room = anchors->n;
		anchors->at = mem_resize(anchors->at, anchors->n * sizeof *anchors->at);
	}
	tokenizer_free(&tokenizer);
	buf_free(&scratch);
}

/* What follows :~: asks the browser to find some text (URL Fragment Text Directives, 3.3). */
static Str without_directive(Str fragment)
{
	const char *directive = fragment.n ? memmem(fragment.p, fragment.n, ":~:", 3) : NULL;
	return directive ? str_upto(fragment, (size_t)(directive - fragment.p)) : fragment;
}

bool fragment_fits_any_page(Str fragment)
{
	Buf decoded = {0};
	percent_decode(&decoded, without_directive(fragment));
	bool fits = !decoded.n || str_case_eq(buf_str(&decoded), S("top"));
	buf_free(&decoded);
	return fits;
}

static bool has_hash(const Anchors *anchors, uint64_t hash)
{
	return anchors->n && bsearch(&hash, anchors->at, anchors->n, sizeof hash, by_value);
}

static bool has_name(const Anchors *anchors, Str name, bool from_template)
{
	uint64_t hash = hash_of(anchors, name);
	return has_hash(anchors, hash) || (from_template && has_hash(anchors, ~hash));
}

/* A browser tries the fragment as its URL parser has encoded it, and then decoded. */
bool anchors_have(const Anchors *anchors, Str fragment, bool from_template)
{
	Buf encoded = {0}, decoded = {0};
	fragment = without_directive(fragment);
	if (has_name(anchors, fragment, from_template) && str_find(fragment, '%') == fragment.n)
		return true;
	for (size_t i = 0; i < fragment.n; i++) {
		char c = fragment.p[i];
		if (c == '\t' || c == '\n' || c == '\r')
			continue;
		if ((unsigned char)c <= ' ' || (unsigned char)c > '~' || strchr("\"<>`", c))
			buf_add_hex(&encoded, S("%"), c);
		else
			buf_addc(&encoded, c);
	}
	percent_decode(&decoded, buf_str(&encoded));
	bool found = has_name(anchors, buf_str(&encoded), from_template) ||
		     has_name(anchors, buf_str(&decoded), from_template);
	buf_free(&encoded);
	buf_free(&decoded);
	return found;
}
