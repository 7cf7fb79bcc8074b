#include "scan/attributes.h"

#include "scan/values.h"

#define SRCSETS "srcset " LAZY_SRCSET

/* The attributes of each HTML element, with spaces between them. */
static const struct {
	const char *frames, *assets, *srcsets, *others;
} holders[ELEMENT_COUNT] = {
	[EL_AUDIO] = {.assets = "src data-src"},
	[EL_BASE] = {.others = "href"},
	[EL_BLOCKQUOTE] = {.others = "cite"},
	[EL_BODY] = {.assets = "background"},
	[EL_BUTTON] = {.others = "formaction"},
	[EL_EMBED] = {.assets = "src"},
	[EL_FORM] = {.others = "action"},
	[EL_FRAME] = {.frames = "src"},
	[EL_IFRAME] = {.frames = "src data-src"},
	[EL_IMAGE] = {.assets = "src"},
	[EL_IMG] = {.assets = "src " LAZY_SRC, .srcsets = SRCSETS, .others = "longdesc"},
	[EL_INPUT] = {.others = "formaction"},
	[EL_OBJECT] = {.assets = "data"},
	[EL_SCRIPT] = {.assets = "src data-src"},
	[EL_SOURCE] = {.assets = "src " LAZY_SRC, .srcsets = SRCSETS},
	[EL_TABLE] = {.assets = "background"},
	[EL_TD] = {.assets = "background"},
	[EL_TH] = {.assets = "background"},
	[EL_TRACK] = {.assets = "src"},
	[EL_VIDEO] = {.assets = "src poster data-src data-poster"},
};

/* SVG 2, 6.6: the presentation attributes whose value may be a url(). */
#define SVG_PAINTS "fill stroke filter mask clip-path marker-start marker-mid marker-end cursor"

Str attributes_value(Values *values, const Token *tag, Str name)
{
	return str_trim(html_value(token_attribute(tag, name), &values->scratch));
}

/* Adds the attributes called `names`, as values like `like`. One without text holds no URL. */
static void add_named(Values *values, const Token *tag, const char *names, Value like)
{
	for (Str rest = str_of(names); rest.n;) {
		like.source = token_attribute(tag, str_cut(&rest, ' '));
		if (!like.source.n || !str_trim(like.source).n)
			continue;
		like.rel = like.rel       ? like.rel
			   : tag->element ? element_name(tag->element).p
					  : "svg";
		PUSH(values->list, like);
	}
}

static const char *href_name(const Token *tag)
{
	return !tag->foreign || token_attribute(tag, S("href")).p ? "href" : "xlink:href";
}

/* An anchor's href may be empty, which means its own page. */
static void add_anchor(Values *values, const Token *tag)
{
	Str href = token_attribute(tag, tag->foreign ? str_of(href_name(tag)) : S("href"));
	if (href.p)
		PUSH(values->list,
		     (Value){href, tag->element == EL_A ? "a" : "area", .kind = WANT_LINKS});
}

Wanted link_kind(Str relations, Str type, unsigned wanted, const char **rel)
{
	*rel = "link";
	if (has_any_word(relations, S("stylesheet icon apple-touch-icon mask-icon manifest preload "
				      "apple-touch-icon-precomposed modulepreload")))
		return WANT_ASSETS;
	type = str_trim(str_cut(&type, ';'));
	if (has_any_word(relations, S("canonical")))
		*rel = "canonical";
	if (has_any_word(relations, S("next")))
		*rel = "next";
	else if (has_any_word(relations, S("prev previous")))
		*rel = "prev";
	else if (has_any_word(relations, S("alternate")) &&
		 (!type.n || has_any_word(type, S("text/html application/xhtml+xml "
						  "application/rss+xml application/atom+xml"))))
		*rel = "alternate";
	else if ((wanted & WANT_METADATA) &&
		 has_any_word(relations, S("canonical prefetch search license help author")))
		return WANT_METADATA;
	else
		return WANT_OTHERS;
	return WANT_LINKS;
}

static void add_link_element(Values *values, const Token *tag, unsigned wanted)
{
	Buf type = {0};
	Value like = {0};
	like.kind =
		link_kind(attributes_value(values, tag, S("rel")),
			  html_value(token_attribute(tag, S("type")), &type), wanted, &like.rel);
	buf_free(&type);
	if (!(like.kind & wanted))
		return;
	add_named(values, tag, "href", like);
	like.reading = AS_SRCSET;
	if (like.kind == WANT_ASSETS)
		add_named(values, tag, "imagesrcset", like);
}

/* In SVG any element's href names what it draws with. A bare fragment is in the same file. */
static void add_svg_assets(Values *values, const Token *tag)
{
	const char *href = href_name(tag);
	if (tag->element != EL_A &&
	    !str_starts(attributes_value(values, tag, str_of(href)), S("#")))
		add_named(values, tag, href,
			  (Value){.kind = WANT_ASSETS, .is_use = str_eq(tag->text, S("use"))});
	add_named(values, tag, SVG_PAINTS, (Value){.reading = AS_STYLE, .kind = WANT_ASSETS});
}

static void add_assets(Values *values, const Token *tag)
{
	Value asset = {.kind = WANT_ASSETS};
	if (holders[tag->element].assets)
		add_named(values, tag, holders[tag->element].assets, asset);
	if (tag->element == EL_INPUT &&
	    str_case_eq(attributes_value(values, tag, S("type")), S("image")))
		add_named(values, tag, "src", asset);
	asset.reading = AS_SRCSET;
	if (holders[tag->element].srcsets)
		add_named(values, tag, holders[tag->element].srcsets, asset);
	if (tag->foreign)
		add_svg_assets(values, tag);
	Str style = token_attribute(tag, S("style"));
	if (style.n)
		PUSH(values->list, (Value){style, .reading = AS_STYLE, .kind = WANT_ASSETS});
}

static void add_rest(Values *values, const Token *tag, unsigned wanted)
{
	Element element = tag->element;
	if (holders[element].others && (wanted & WANT_OTHERS))
		add_named(values, tag, holders[element].others, (Value){.kind = WANT_OTHERS});
	Wanted frame_kind = wanted & WANT_FRAMES ? WANT_ASSETS : WANT_LINKS;
	if (holders[element].frames && (wanted & frame_kind))
		add_named(values, tag, holders[element].frames, (Value){.kind = frame_kind});
	if (element == EL_LINK)
		add_link_element(values, tag, wanted);
	else if (element == EL_IFRAME)
		add_named(values, tag, "srcdoc", (Value){.reading = AS_DOCUMENT, .kind = wanted});
}

void attributes_mark_holders(bool marks[ELEMENT_COUNT], unsigned wanted)
{
	for (size_t i = 0; i < ELEMENT_COUNT; i++)
		marks[i] = holders[i].frames || (holders[i].assets && (wanted & WANT_ASSETS)) ||
			   (holders[i].others && (wanted & WANT_OTHERS));
	marks[EL_A] = marks[EL_AREA] = marks[EL_LINK] = true;
	marks[EL_INPUT] |= wanted & WANT_ASSETS;
}

void attributes_collect(Values *values, const Token *tag, unsigned wanted)
{
	Element element = tag->element;
	if (wanted & WANT_ASSETS)
		add_assets(values, tag);
	if (element == EL_A || (element == EL_AREA && !tag->foreign)) {
		if (wanted & WANT_LINKS)
			add_anchor(values, tag);
	} else if (!tag->foreign) {
		add_rest(values, tag, wanted);
	}
}
