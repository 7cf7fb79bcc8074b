#include "html/foreign.h"

static bool takes_html(const Foreign *foreign)
{
	return !foreign->depth || foreign->open[foreign->depth - 1].holds_html;
}

/* Whether its children are HTML: it is HTML itself, or an "integration point". */
static bool holds_html(const Token *tag, Namespace space)
{
	switch (tag->element) {
	case EL_FOREIGNOBJECT:
	case EL_DESC:
	case EL_TITLE:
		return space != SPACE_MATH;
	case EL_MI:
	case EL_MO:
	case EL_MN:
	case EL_MS:
	case EL_MTEXT:
		return space != SPACE_SVG;
	case EL_ANNOTATION_XML: {
		Str encoding = token_attribute(tag, S("encoding"));
		if (space == SPACE_MATH)
			return str_case_eq(encoding, S("text/html")) ||
			       str_case_eq(encoding, S("application/xhtml+xml"));
		return space == SPACE_HTML;
	}
	default:
		return space == SPACE_HTML;
	}
}

static bool breaks_out(const Token *tag)
{
	if (tag->kind == TOKEN_END)
		return tag->element == EL_P || tag->element == EL_BR;
	if (tag->element == EL_FONT)
		return token_attribute(tag, S("color")).p || token_attribute(tag, S("face")).p ||
		       token_attribute(tag, S("size")).p;
	return element_is(tag->element, LEAVES_SVG);
}

static void follow_end(Foreign *foreign, const Token *tag)
{
	bool within_html = false;
	for (size_t i = foreign->depth; i-- > 0;) {
		if (str_case_eq(foreign->open[i].name, tag->text)) {
			foreign->depth = i;
			return;
		}
		within_html |= foreign->open[i].holds_html;
	}
	/* An HTML element that is not open in here is taken to be open outside. */
	if (!within_html && element_is(tag->element, SPECIAL | FORMATTING | LEAVES_SVG) &&
	    !element_is(tag->element, VOID | RAW_TEXT))
		foreign->depth = 0;
}

bool foreign_follow(Foreign *foreign, const Token *tag)
{
	while (!takes_html(foreign) && breaks_out(tag))
		foreign->depth--;
	if (tag->kind == TOKEN_END) {
		follow_end(foreign, tag);
		return false;
	}
	Namespace space = tag->element == EL_SVG    ? SPACE_SVG
			  : !takes_html(foreign)    ? foreign->open[foreign->depth - 1].space
			  : tag->element == EL_MATH ? SPACE_MATH
						    : SPACE_HTML;
	bool opens = space == SPACE_HTML ? foreign->depth && !element_is(tag->element, VOID)
					 : !tag->self_closing;
	if (opens && foreign->depth < FOREIGN_DEPTH) {
		foreign->open[foreign->depth].name = tag->text;
		foreign->open[foreign->depth].space = space;
		foreign->open[foreign->depth++].holds_html = holds_html(tag, space);
	}
	return space != SPACE_HTML;
}
