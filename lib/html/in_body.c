/* The stack of open elements stands in for the standard's insertion modes. */
#include "html/builder.h"

static bool has_marker(Element element)
{
	return element_is(element, SCOPE) && element != EL_TABLE && element != EL_HTML;
}

/* Closes the element at that depth, unless that is 0, and all within it. */
static bool close_at(Builder *builder, size_t depth)
{
	for (; depth && builder->depth >= depth; builder->depth--)
		if (has_marker(current(builder)))
			formatting_clear_to_marker(builder);
	return depth;
}

static bool close_paragraph(Builder *builder)
{
	size_t depth = depth_in_scope(builder, EL_P, SCOPE);
	return depth && depth > depth_in_scope(builder, EL_BUTTON, SCOPE) &&
	       close_at(builder, depth);
}

/* A list's item ends the one before it, unless a special element stands between. */
static void close_item(Builder *builder, Element item)
{
	for (size_t depth = builder->depth; depth; depth--) {
		Element open = open_element(builder, depth);
		if (item == EL_LI ? open == EL_LI : open == EL_DD || open == EL_DT)
			close_at(builder, depth);
		if (element_is(open, SPECIAL) && open != EL_ADDRESS && open != EL_DIV &&
		    open != EL_P)
			return;
	}
}

/* The depth of the innermost table, or of a template, which may hold a table's parts; or 0. */
static size_t table_depth(const Builder *builder)
{
	size_t depth = builder->depth;
	while (depth && open_element(builder, depth) != EL_TABLE &&
	       open_element(builder, depth) != EL_TEMPLATE)
		depth--;
	return depth;
}

static bool is_section(Element element)
{
	return element == EL_TBODY || element == EL_THEAD || element == EL_TFOOT;
}

/* Closes what cannot hold this part of a table, and opens what must. False outside a table. */
static bool make_place_in_table(Builder *builder, Element part)
{
	size_t depth = table_depth(builder);
	if (!depth)
		return false;
	Element path[2];
	size_t length = 0;
	bool cell = part == EL_TD || part == EL_TH;
	if ((cell || part == EL_TR || part == EL_COL) && open_element(builder, depth) == EL_TABLE)
		path[length++] = part == EL_COL ? EL_COLGROUP : EL_TBODY;
	if (cell)
		path[length++] = EL_TR;
	size_t kept = 0;
	for (; kept < length && depth + kept < builder->depth; kept++) {
		Element open = open_element(builder, depth + kept + 1);
		if (open != path[kept] && !(path[kept] == EL_TBODY && is_section(open)))
			break;
	}
	close_at(builder, depth + kept + 1);
	for (; kept < length; kept++)
		builder_open_implied(builder, path[kept]);
	return true;
}

static void close_current(Builder *builder, Element element)
{
	builder->depth -= current(builder) == element;
}

/* "Generate implied end tags" (13.2.6.3), but not that of `kept`. */
static void close_implied(Builder *builder, Element kept)
{
	static const Element implied[] = {EL_DD, EL_DT, EL_LI, EL_OPTGROUP, EL_OPTION,
					  EL_P,  EL_RB, EL_RP, EL_RT,       EL_RTC};
	for (size_t i = 0; i < COUNT(implied) && current(builder) != kept; i++) {
		if (current(builder) == implied[i]) {
			builder->depth--;
			close_implied(builder, kept);
		}
	}
}

/* The elements that end others of their kind in a select or a ruby. */
static void make_place_in_group(Builder *builder, Element element)
{
	bool option = element == EL_OPTION || element == EL_OPTGROUP;
	if ((option || element == EL_HR) && depth_in_scope(builder, EL_SELECT, SCOPE))
		close_implied(builder, element == EL_OPTION ? EL_OPTGROUP : EL_UNKNOWN);
	else if (option)
		close_current(builder, EL_OPTION);
	bool annotation = element == EL_RT || element == EL_RP;
	if ((annotation || element == EL_RB || element == EL_RTC) &&
	    depth_in_scope(builder, EL_RUBY, SCOPE))
		close_implied(builder, annotation ? EL_RTC : EL_UNKNOWN);
}

/* Closes what the start tag implies the end of. Returns false if the tag is to be ignored. */
static bool make_place(Builder *builder, Element element)
{
	if (element_is(element, TABLE_PART))
		return make_place_in_table(builder, element);
	if (element == EL_HEAD || (element == EL_FRAMESET && current(builder) != EL_FRAMESET) ||
	    (element == EL_FORM && builder->form))
		return false;
	if (element == EL_FRAME && current(builder) != EL_FRAMESET)
		return false;
	if ((element == EL_SELECT || element == EL_INPUT) &&
	    close_at(builder, depth_in_scope(builder, EL_SELECT, SCOPE)) && element == EL_SELECT)
		return false;
	if (element == EL_TABLE)
		close_at(builder, depth_in_scope(builder, EL_TABLE, SCOPE));
	if (element == EL_LI || element == EL_DD || element == EL_DT)
		close_item(builder, element);
	if (element_is(element, CLOSES_P) && !(element == EL_TABLE && builder->quirks))
		close_paragraph(builder);
	if (element_is(element, HEADING) && element_is(current(builder), HEADING))
		builder->depth--;
	if (element == EL_BUTTON)
		close_at(builder, depth_in_scope(builder, EL_BUTTON, SCOPE));
	if (element == EL_A || element == EL_NOBR)
		formatting_end(builder, element);
	make_place_in_group(builder, element);
	if (!element_is(element, CLOSES_P | METADATA | RAW_TEXT))
		formatting_reopen(builder);
	return true;
}

void body_start(Builder *builder, const Token *tag)
{
	Element element = tag->element;
	if (!make_place(builder, element))
		return;
	bool form_in_table = element == EL_FORM && depth_in_scope(builder, EL_TABLE, SCOPE);
	uint32_t node = builder_open(builder, builder_new_element(builder, tag));
	if (element == EL_FORM)
		builder->form = node;
	node_at(builder, node)->form = builder->form;
	if (element_is(element, VOID) || form_in_table)
		builder->depth--;
	else if (element_is(element, FORMATTING) || has_marker(element))
		formatting_push(builder, has_marker(element) ? 0 : node);
}

/* "Any other end tag": it reaches past no special element. */
static void end_other(Builder *builder, const Token *tag)
{
	for (size_t depth = builder->depth; depth; depth--) {
		if (str_case_eq(node_at(builder, builder->open[depth])->name, tag->text)) {
			close_at(builder, depth);
			return;
		}
		if (element_is(open_element(builder, depth), SPECIAL))
			return;
	}
}

static size_t heading_depth(const Builder *builder)
{
	size_t depth = builder->depth;
	while (depth && !element_is(open_element(builder, depth), HEADING | SCOPE))
		depth--;
	return element_is(open_element(builder, depth), HEADING) ? depth : 0;
}

/* A form's end tag leaves open what was opened within it. */
static void end_form(Builder *builder)
{
	size_t depth = depth_in_scope(builder, EL_FORM, SCOPE);
	builder->form = 0;
	if (!depth)
		return;
	close_implied(builder, EL_UNKNOWN);
	for (builder->depth--; depth <= builder->depth; depth++)
		builder->open[depth] = builder->open[depth + 1];
}

void body_end(Builder *builder, const Token *tag)
{
	Element element = tag->element;
	if (element == EL_BODY || element == EL_HTML)
		return;
	if (element == EL_P && !close_paragraph(builder)) {
		builder_open_implied(builder, element);
		builder->depth--;
	} else if (element == EL_FORM) {
		end_form(builder);
	} else if (element_is(element, HEADING)) {
		close_at(builder, heading_depth(builder));
	} else if (element_is(element, TABLE_PART) || element == EL_TABLE ||
		   element == EL_TEMPLATE) {
		size_t depth = depth_in_scope(builder, element, 0);
		close_at(builder,
			 depth >= table_depth(builder) || element == EL_TEMPLATE ? depth : 0);
	} else if (element == EL_LI) {
		size_t depth = depth_in_scope(builder, EL_LI, SCOPE);
		if (depth > MAX(depth_in_scope(builder, EL_UL, SCOPE),
				depth_in_scope(builder, EL_OL, SCOPE)))
			close_at(builder, depth);
	} else if (element_is(element, SPECIAL | CLOSES_P)) {
		if (element != EL_P && !close_at(builder, depth_in_scope(builder, element, SCOPE)))
			end_other(builder, tag);
	} else if (!element_is(element, FORMATTING) || !formatting_end(builder, element)) {
		end_other(builder, tag);
	}
}
