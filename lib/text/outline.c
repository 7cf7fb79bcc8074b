#include "text/outline.h"

#include "text/spacing.h"

typedef struct {
	Outline *outline;
	uint32_t open[OUTLINE_DEPTH + 1]; /* the open elements, from the document inwards */
	size_t depth;
	uint32_t open_count[ELEMENT_COUNT];
	size_t preserving;  /* how many of them preserve white space */
	bool at_line_start; /* where white space means nothing */
	bool xml;
	Buf decoded;
} OutlineBuilder;

static OutlineNode *open_node(const OutlineBuilder *builder, size_t depth)
{
	return &builder->outline->nodes.at[builder->open[depth]];
}

/* Closes the element at that depth, with all that is open within it. 0 stands for none. */
static void close_from(OutlineBuilder *builder, size_t depth)
{
	while (depth && builder->depth >= depth) {
		OutlineNode *node = open_node(builder, builder->depth--);
		node->end = (uint32_t)builder->outline->nodes.n;
		builder->open_count[node->element]--;
		builder->preserving -= element_is(node->element, PRESERVES);
		builder->at_line_start = !node->hidden && element_is(node->element, OWN_LINE);
	}
}

/* The depth of the innermost such element, or 0 if one with a `barrier` trait comes first. */
static size_t find_open(const OutlineBuilder *builder, Element element, unsigned barrier)
{
	for (size_t depth = builder->open_count[element] ? builder->depth : 0; depth; depth--) {
		Element found = open_node(builder, depth)->element;
		if (found == element)
			return depth;
		if (element_is(found, barrier))
			break;
	}
	return 0;
}

/* Likewise within the innermost element of another kind, as for a cell in its table. */
static size_t find_within(const OutlineBuilder *builder, Element element, Element container)
{
	size_t depth = find_open(builder, element, 0);
	return depth && depth > find_open(builder, container, 0) ? depth : 0;
}

static void close_item(OutlineBuilder *builder, Element one, Element other)
{
	for (size_t depth = builder->depth; depth; depth--) {
		Element found = open_node(builder, depth)->element;
		if (found == one || found == other)
			close_from(builder, depth);
		if (element_is(found, SPECIAL) && found != EL_DIV && found != EL_P)
			return;
	}
}

/* HTML Standard, 13.1.2.4: the end tags that a start tag implies. */
static void close_implied(OutlineBuilder *builder, Element element)
{
	if (element == EL_LI)
		close_item(builder, EL_LI, EL_LI);
	if (element == EL_DD || element == EL_DT)
		close_item(builder, EL_DD, EL_DT);
	if (element_is(element, CLOSES_P))
		close_from(builder, find_open(builder, EL_P, SCOPE));
	if (element_is(element, HEADING) &&
	    element_is(open_node(builder, builder->depth)->element, HEADING))
		close_from(builder, builder->depth);
	if (element == EL_OPTION || element == EL_OPTGROUP)
		close_from(builder, find_open(builder, EL_OPTION, SPECIAL));
	if (element == EL_A || element == EL_BUTTON || element == EL_OPTGROUP)
		close_from(builder, find_open(builder, element, SPECIAL));
	if (!element_is(element, TABLE_PART))
		return;
	/* Each part of a table ends the parts up to its own rank. */
	static const Element parts[] = {EL_TD, EL_TH,    EL_CAPTION, EL_COLGROUP,
					EL_TR, EL_THEAD, EL_TBODY,   EL_TFOOT};
	size_t count = element == EL_TD || element == EL_TH ? 4
		       : element == EL_TR                   ? 5
							    : COUNT(parts);
	for (size_t i = 0; i < count; i++)
		close_from(builder, find_within(builder, parts[i], EL_TABLE));
}

static bool displays_none(Str style)
{
	bool none = false;
	while (style.n) {
		Str value = str_cut(&style, ';');
		if (str_case_eq(str_trim(str_cut(&value, ':')), S("display")))
			none = str_case_eq(str_trim(str_cut(&value, '!')), S("none"));
	}
	return none;
}

/* What is hidden "until-found" is shown to whoever searches the page, so it is text. */
static bool is_hidden(const Token *tag)
{
	if (element_is(tag->element, UNSEEN))
		return tag->element != EL_DESC || tag->foreign;
	for (size_t i = 0; i < tag->attributes.n; i++) {
		Str name = tag->attributes.at[i].name, value = tag->attributes.at[i].value;
		char initial = ascii_lower(name.p[0]); /* which spares most names a comparison */
		if ((initial == 's' && str_case_eq(name, S("style")) && displays_none(value)) ||
		    (initial == 'h' && str_case_eq(name, S("hidden")) &&
		     !str_case_eq(value, S("until-found"))))
			return true;
	}
	return false;
}

static void add_node(OutlineBuilder *builder, OutlineNode node)
{
	node.parent = builder->open[builder->depth];
	node.end = (uint32_t)builder->outline->nodes.n + 1;
	node.hidden = node.hides || open_node(builder, builder->depth)->hidden;
	PUSH(builder->outline->nodes, node);
}

static void add_attributes(Outline *outline, const Token *tag)
{
	size_t count = outline->attributes.n + tag->attributes.n;
	if (count > outline->attributes.room)
		outline->attributes.at = mem_grow(outline->attributes.at, &outline->attributes.room,
						  count, sizeof(Attribute));
	for (size_t i = 0; i < tag->attributes.n; i++)
		outline->attributes.at[outline->attributes.n++] = tag->attributes.at[i];
}

static void read_start_tag(OutlineBuilder *builder, const Token *tag)
{
	Outline *outline = builder->outline;
	Element element = tag->foreign ? EL_UNKNOWN : tag->element;
	if (!builder->xml)
		close_implied(builder, element);
	Element parent = open_node(builder, builder->depth)->element;
	if ((element == EL_TD || element == EL_TH) &&
	    (parent == EL_TABLE || parent == EL_THEAD || parent == EL_TBODY))
		read_start_tag(builder, &(Token){.text = S("tr"), .element = EL_TR});
	if (builder->depth == OUTLINE_DEPTH)
		close_from(builder, OUTLINE_DEPTH);
	add_node(builder, (OutlineNode){.name = tag->text,
					.start = (uint32_t)outline->attributes.n,
					.size = (uint32_t)tag->attributes.n,
					.element = element,
					.hides = is_hidden(tag)});
	add_attributes(outline, tag);
	builder->at_line_start =
		element_is(element, OWN_LINE) && !outline->nodes.at[outline->nodes.n - 1].hidden;

	/* These three hold nothing here. A page that hides its body shows it again by script. */
	bool frame = element == EL_HTML || element == EL_HEAD || element == EL_BODY;
	if (frame || element_is(element, VOID) ||
	    (tag->self_closing && (builder->xml || tag->foreign)))
		return;
	builder->open[++builder->depth] = (uint32_t)outline->nodes.n - 1;
	builder->open_count[element]++;
	builder->preserving += element_is(element, PRESERVES);
}

static bool is_ended_by(const OutlineNode *node, const Token *tag)
{
	if (element_is(node->element, HEADING))
		return element_is(tag->element, HEADING);
	return node->element ? node->element == tag->element : str_case_eq(node->name, tag->text);
}

static void read_end_tag(OutlineBuilder *builder, const Token *tag)
{
	Element element = tag->element;
	bool of_table = element == EL_TABLE || element_is(element, TABLE_PART);
	bool formats = element_is(element, FORMATTING), crossed = false;
	unsigned barrier = element_is(element, SPECIAL | FORMATTING | CLOSES_P) ? SCOPE : SPECIAL;
	for (size_t depth = builder->depth; depth; depth--) {
		OutlineNode *node = open_node(builder, depth);
		bool ended = is_ended_by(node, tag);
		if (ended && formats && crossed) {
			/* As in <a><p></a>: the block stays open, and the link must not go on. */
			builder->open_count[node->element]--;
			builder->open_count[EL_UNKNOWN]++;
			node->element = EL_UNKNOWN;
			node->name = S("");
			return;
		}
		if (ended) {
			close_from(builder, depth);
			return;
		}
		if (of_table ? node->element == EL_TABLE
			     : element != EL_TEMPLATE && element_is(node->element, barrier))
			break;
		crossed |= element_is(node->element, SPECIAL);
	}
	if (element == EL_P || element == EL_BR)
		add_node(builder, (OutlineNode){.name = tag->text, .element = element});
}

/* Scripts and styles are most of many pages, and only those with JSON-LD are read later. */
static bool is_worth_decoding(const OutlineBuilder *builder)
{
	const OutlineNode *parent = open_node(builder, builder->depth);
	if (parent->element == EL_SCRIPT)
		return str_case_starts(outline_attribute(builder->outline, parent, S("type")),
				       S("application/ld+json"));
	return parent->element != EL_STYLE;
}

static void read_text(OutlineBuilder *builder, const Token *token)
{
	Outline *outline = builder->outline;
	Buf *text = &outline->text;
	size_t start = text->n;
	Str source = token->text;
	if (!is_worth_decoding(builder) ||
	    (builder->at_line_start && !builder->preserving && !str_trim(source).n))
		return;
	if (builder->preserving) {
		/* A newline that follows <pre> is not part of it. */
		if (!builder->xml && builder->open[builder->depth] == outline->nodes.n - 1 &&
		    element_is(open_node(builder, builder->depth)->element, PRESERVES))
			source = str_from(source, str_starts(source, S("\r\n"))
							  ? 2
							  : str_starts(source, S("\n")));
		html_decode(text, source, token->place);
	} else {
		builder->decoded.n = 0;
		Str words = str_trim(source);
		html_decode(&builder->decoded, words, token->place);
		if (source.n && !builder->at_line_start && ascii_space(source.p[0]))
			buf_addc(text, ' ');
		if (words.n && text->n == start && ascii_space(*buf_cstr(&builder->decoded)))
			buf_addc(text, ' ');
		text_collapse(text, buf_str(&builder->decoded));
		if (words.n && ascii_space(source.p[source.n - 1]))
			text_collapse(text, S(" "));
	}
	if (text->n == start)
		return;
	builder->at_line_start = false;
	add_node(builder, (OutlineNode){.start = (uint32_t)start,
					.size = (uint32_t)(text->n - start),
					.is_text = true});
}

void outline_read(Outline *outline, Str source, bool xml)
{
	OutlineBuilder builder = {.outline = outline, .xml = xml};
	outline->nodes.n = outline->attributes.n = outline->text.n = 0;
	PUSH(outline->nodes, (OutlineNode){0});
	Tokenizer tokenizer = {.rest = source, .xml = xml};
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT)
			read_text(&builder, token);
		else if (token->kind == TOKEN_START)
			read_start_tag(&builder, token);
		else if (token->kind == TOKEN_END)
			read_end_tag(&builder, token);
	}
	close_from(&builder, 1);
	outline->nodes.at[0].end = (uint32_t)outline->nodes.n;
	tokenizer_free(&tokenizer);
	buf_free(&builder.decoded);
}

void outline_free(Outline *outline)
{
	free(outline->nodes.at);
	free(outline->attributes.at);
	buf_free(&outline->text);
}

Str outline_attribute(const Outline *outline, const OutlineNode *node, Str name)
{
	for (uint32_t i = 0; i < node->size && !node->is_text; i++) {
		const Attribute *attribute = &outline->attributes.at[node->start + i];
		if (attribute->name.n == name.n && str_case_eq(attribute->name, name))
			return attribute->value;
	}
	return (Str){0};
}
