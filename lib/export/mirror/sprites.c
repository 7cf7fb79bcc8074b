#include "export/mirror/sprites.h"

#include "base/utf8.h"
#include "html/tokenizer.h"
#include "url/percent.h"

#include <inttypes.h>

enum { CACHE_LIMIT = 32 << 20 };

/* An element of a sheet that has an id. */
typedef struct {
	Str source;
	uint64_t copied_for; /* the last page that has it, from 1 */
} Part;

typedef struct {
	Buf text;
	Map parts; /* by id, which is empty for a root that has none */
	Buf root_id;
	uint32_t prefix; /* of the copies' ids */
} Sheet;

static Part *add_part(Sheet *sheet, Str id, const char *start)
{
	if (map_get(&sheet->parts, id))
		return NULL;
	Part *part = mem_new(sizeof *part);
	part->source.p = start;
	map_put(&sheet->parts, id, part);
	return part;
}

static void find_parts(Sheet *sheet)
{
	Tokenizer tokenizer = {.rest = buf_str(&sheet->text), .xml = true};
	ARRAY(Part *) open = {0};
	Buf scratch = {0};
	for (const Token *tag; (tag = token_next(&tokenizer));) {
		if (tag->kind == TOKEN_START) {
			Str id = html_value(token_attribute(tag, S("id")), &scratch);
			bool is_root = !sheet->parts.n;
			if (is_root)
				buf_set(&sheet->root_id, id);
			Part *part = is_root || id.n ? add_part(sheet, id, tag->text.p - 1) : NULL;
			PUSH(open, part);
		}
		bool closes =
			tag->kind == TOKEN_END || (tag->kind == TOKEN_START && tag->self_closing);
		Part *closed = closes && open.n ? open.at[--open.n] : NULL;
		if (closed)
			closed->source.n = (size_t)(tokenizer.rest.p - closed->source.p);
	}
	tokenizer_free(&tokenizer);
	buf_free(&scratch);
	free(open.at);
}

typedef struct {
	Sheet *sheet;
	uint64_t page;
	Buf *out;
	ARRAY(Part *) queue;
	Buf decoded, value, escaped;
} Copier;

static void add_id(Buf *out, const Sheet *sheet, Str id)
{
	buf_printf(out, "swim-%08" PRIx32 "-", sheet->prefix);
	buf_add(out, id);
}

static void add_reference(Copier *copier, Str id)
{
	Part *part = map_get(&copier->sheet->parts, id);
	if (part && part->copied_for != copier->page) {
		part->copied_for = copier->page;
		PUSH(copier->queue, part);
	}
	add_id(&copier->value, copier->sheet, id);
}

/* The page may be in any encoding, so other characters than ASCII become references. */
static void add_text(Copier *copier, Str text)
{
	copier->escaped.n = 0;
	html_escape(&copier->escaped, text, "\"");
	for (text = buf_str(&copier->escaped); text.n;) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(text, &c);
		text = str_from(text, MAX(length, 1));
		if (c < 0x80)
			buf_addc(copier->out, (char)c);
		else
			buf_printf(copier->out, "&#%" PRIu32 ";", c);
	}
}

/* An attribute's value, with each id in it renamed: its own, that of #id, or those of url(#id). */
static Str rename_ids(Copier *copier, Str name, Str value)
{
	Buf *out = &copier->value;
	out->n = 0;
	if (str_eq(name, S("id"))) {
		add_id(out, copier->sheet, value);
		return buf_str(out);
	}
	while (str_find(value, '#') < value.n) {
		Str before = str_cut(&value, '#'), opener = before;
		while (opener.n && strchr("\"' ", opener.p[opener.n - 1]))
			opener.n--;
		bool whole = !out->n && !before.n && str_eq(name, S("href"));
		buf_add(out, before);
		buf_addc(out, '#');
		if (!whole && !str_ends(opener, S("url(")))
			continue;
		size_t n = 0;
		while (n < value.n && (whole || !strchr("\"' )", value.p[n])))
			n++;
		add_reference(copier, str_upto(value, n));
		value = str_from(value, n);
	}
	buf_add(out, value);
	return buf_str(out);
}

static bool is_plain_name(Str name)
{
	for (size_t i = 0; i < name.n; i++)
		if (!ascii_letter(name.p[i]) && !ascii_digit(name.p[i]) && name.p[i] != '-')
			return false;
	return name.n;
}

static void copy_start_tag(Copier *copier, const Token *tag, bool is_root)
{
	buf_printf(copier->out, "<%.*s", FMT(tag->text));
	if (is_root && !token_attribute(tag, S("id")).n) {
		buf_add(copier->out, S(" id=\""));
		add_text(copier, rename_ids(copier, S("id"), S("")));
		buf_addc(copier->out, '"');
	}
	for (size_t i = 0; i < tag->attributes.n; i++) {
		Str name = tag->attributes.at[i].name;
		Str value = html_value(tag->attributes.at[i].value, &copier->decoded);
		if (str_eq(name, S("xlink:href")) && !token_attribute(tag, S("href")).p)
			name = S("href");
		if (!is_plain_name(name) || str_case_starts(name, S("on")))
			continue;
		buf_printf(copier->out, " %.*s=\"", FMT(name));
		add_text(copier, rename_ids(copier, name, value));
		buf_addc(copier->out, '"');
	}
	buf_add(copier->out, tag->self_closing ? S("/>") : S(">"));
}

/* Only these are copied. Scripts and styles would act on the whole page, as they did not before. */
static bool draws(Str name)
{
	return str_listed(S("svg symbol g defs use path rect circle ellipse line polyline polygon "
			    "text tspan textPath image title desc linearGradient radialGradient "
			    "stop pattern clipPath mask marker filter switch animate "
			    "animateTransform animateMotion mpath set"),
			  ' ', name) ||
	       (str_starts(name, S("fe")) && is_plain_name(name));
}

static void copy_part(Copier *copier, const Part *part)
{
	Tokenizer tokenizer = {.rest = part->source, .xml = true};
	size_t skipped = 0; /* the depth within an element that is left out */
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_START && (skipped || !draws(token->text))) {
			skipped += !token->self_closing;
		} else if (skipped) {
			skipped -= token->kind == TOKEN_END;
		} else if (token->kind == TOKEN_START) {
			/* A part within this one needs no copy of its own. */
			Part *inner =
				map_get(&copier->sheet->parts, token_attribute(token, S("id")));
			if (inner && inner->source.p == token->text.p - 1)
				inner->copied_for = copier->page;
			copy_start_tag(copier, token, token->text.p - 1 == part->source.p);
		} else if (token->kind == TOKEN_END && draws(token->text)) {
			buf_printf(copier->out, "</%.*s>", FMT(token->text));
		} else if (token->kind == TOKEN_TEXT) {
			copier->decoded.n = 0;
			html_decode(&copier->decoded, token->text, token->place);
			add_text(copier, buf_str(&copier->decoded));
		}
	}
	tokenizer_free(&tokenizer);
}

static Sheet *sheet_at(Sprites *sprites, const Url *url)
{
	Sheet *sheet = map_get(&sprites->sheets, url_resource(url));
	if (sheet)
		return sheet;
	sheet = mem_new(sizeof *sheet);
	sheet->prefix = (uint32_t)str_hash(url_resource(url));
	map_put(&sprites->sheets, url_resource(url), sheet);
	if (sprites->load(sprites->context, url, &sheet->text))
		find_parts(sheet);
	sprites->cached += sheet->text.n + url->text.n;
	return sheet;
}

bool sprites_copy(Sprites *sprites, const Url *url, Str id, Buf *href)
{
	Copier copier = {sheet_at(sprites, url), sprites->page + 1, .out = &sprites->copies};
	percent_decode(&copier.decoded, id);
	if (!id.n)
		buf_set(&copier.decoded, buf_str(&copier.sheet->root_id));
	const Part *part = map_get(&copier.sheet->parts, buf_str(&copier.decoded));
	bool found = part && part->source.n;
	if (found) {
		add_reference(&copier, buf_str(&copier.decoded));
		buf_addc(href, '#');
		percent_encode(href, buf_str(&copier.value), IN_QUERY);
	}
	/* Parts may nest, so a crafted sheet could multiply its size but for the limit. */
	for (size_t i = 0; i < copier.queue.n && sprites->copies.n < CACHE_LIMIT; i++)
		copy_part(&copier, copier.queue.at[i]);
	free(copier.queue.at);
	buf_free(&copier.decoded);
	buf_free(&copier.value);
	buf_free(&copier.escaped);
	return found;
}

static void free_sheet(void *value)
{
	Sheet *sheet = value;
	buf_free(&sheet->text);
	buf_free(&sheet->root_id);
	map_free(&sheet->parts, free);
	free(sheet);
}

void sprites_end_page(Sprites *sprites, Buf *out)
{
	/* Under display: none, a browser would not apply the gradients. */
	if (sprites->copies.n)
		buf_printf(out,
			   "<svg xmlns=\"http://www.w3.org/2000/svg\" aria-hidden=\"true\" "
			   "style=\"position:absolute;width:0;height:0\"><defs>%.*s</defs></svg>",
			   FMT(sprites->copies));
	sprites->copies.n = 0;
	sprites->page++;
	if (sprites->cached > CACHE_LIMIT) {
		map_free(&sprites->sheets, free_sheet);
		sprites->cached = 0;
	}
}

void sprites_free(Sprites *sprites)
{
	map_free(&sprites->sheets, free_sheet);
	buf_free(&sprites->copies);
}
