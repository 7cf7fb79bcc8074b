#include "text/markdown/markdown.h"

#include "scan/values.h"
#include "text/conventions.h"
#include "text/formula.h"
#include "text/markdown/code_block.h"
#include "text/markdown/destination.h"
#include "text/markdown/escaping.h"
#include "text/markdown/fragments.h"
#include "text/markdown/grid.h"
#include "text/markdown/inlines.h"
#include "text/markdown/margin.h"
#include "text/plain.h"

#include <stdio.h>

typedef struct {
	Dom *dom;
	Destinations destinations;
	Fragments fragments;
	Margin margin;
	Phrase phrase;
	bool one_line; /* within a heading or a cell, where a block only breaks the line */
	bool in_heading, in_note;
	uint32_t term_end; /* of the last <dt>, within which all emphasis is bold */
	char task;         /* the x or space of a checkbox that waits for its item's text, or 0 */
	struct {
		size_t end, depth; /* in the output, and of the margin */
		char sign;
	} last_list;
	Buf block, scratch;
} MarkdownWriter;

static void write_node(MarkdownWriter *writer, uint32_t index, PhraseStyle style);

static void write_children(MarkdownWriter *writer, uint32_t parent, PhraseStyle style)
{
	EACH_CHILD (child, writer->dom, parent)
		write_node(writer, child, style);
}

static Str attribute(MarkdownWriter *writer, const DomNode *node, Str name)
{
	return str_trim(html_value(dom_attribute(writer->dom, node, name), &writer->scratch));
}

static Str url_in(MarkdownWriter *writer, const DomNode *node, Str name)
{
	return destination_of(&writer->destinations, attribute(writer, node, name));
}

static void write_block(MarkdownWriter *writer)
{
	margin_write(&writer->margin, buf_str(&writer->block));
	writer->block.n = 0;
}

static void end_paragraph(MarkdownWriter *writer)
{
	if (writer->one_line) {
		phrase_break_line(&writer->phrase);
		return;
	}
	inlines_write(&writer->block, &writer->phrase, IN_PARAGRAPH);
	write_block(writer);
}

/* Writes the anchors that have been passed, before a block that cannot hold them. */
static void write_anchors(MarkdownWriter *writer)
{
	margin_write(&writer->margin, buf_str(&writer->fragments.anchors));
	writer->fragments.anchors.n = 0;
}

/* Adds to the phrase the anchors of the nodes before `end`. */
static void add_anchors(MarkdownWriter *writer, uint32_t end, PhraseStyle style)
{
	Buf *anchors = &writer->fragments.anchors;
	if (!writer->in_heading)
		fragments_pass(&writer->fragments, end);
	if (anchors->n)
		phrase_add_run(&writer->phrase, buf_str(anchors), VERBATIM, style);
	anchors->n = 0;
}

/* Gathers all that a node holds into the phrase. */
static void gather_line(MarkdownWriter *writer, uint32_t index, PhraseStyle style)
{
	writer->one_line = true;
	write_children(writer, index, style);
	writer->one_line = false;
}

static void write_heading(MarkdownWriter *writer, uint32_t index, PhraseStyle style)
{
	writer->in_heading = true;
	gather_line(writer, index, style);
	writer->in_heading = false;
	if (!writer->phrase.runs.n)
		return;
	fragments_pass_heading(&writer->fragments, writer->dom->nodes.at[index].end,
			       &writer->phrase);
	write_anchors(writer);
	int level = 1 + (int)(writer->dom->nodes.at[index].element - EL_H1);
	buf_printf(&writer->block, "%.*s ", level, "######");
	inlines_write(&writer->block, &writer->phrase, IN_HEADING);
	write_block(writer);
}

static int64_t number_in(MarkdownWriter *writer, const DomNode *node, Str name, int64_t usual)
{
	int64_t number;
	bool valid = str_to_int(attribute(writer, node, name), &number);
	return valid && number >= 0 && number < 100000000 ? number : usual;
}

/* The character of a list's markers. Two lists in a row with the same one would be one list. */
static char choose_sign(const MarkdownWriter *writer, bool ordered)
{
	char usual = ordered ? '.' : '-';
	bool follows = writer->last_list.end == writer->margin.out->n &&
		       writer->last_list.depth == writer->margin.depth &&
		       writer->last_list.sign == usual;
	return (char)(!follows ? usual : ordered ? ')' : '+');
}

/* An item of a task list starts with a checkbox. */
static char task_of(const Dom *dom, uint32_t item)
{
	for (uint32_t i = item + 1; i < MIN(dom->nodes.at[item].end, item + 8); i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (node->element == EL_LI || (node->is_text && !node->blank))
			break;
		if (node->element == EL_INPUT && !node->hidden &&
		    str_case_eq(dom_attribute(dom, node, S("type")), S("checkbox")))
			return dom_attribute(dom, node, S("checked")).p ? 'x' : ' ';
	}
	return 0;
}

static void write_list(MarkdownWriter *writer, uint32_t list, PhraseStyle style)
{
	const DomNode *nodes = writer->dom->nodes.at;
	Margin *margin = &writer->margin;
	bool ordered = nodes[list].element == EL_OL, begun = false;
	int64_t number = number_in(writer, &nodes[list], S("start"), 1);
	char sign = choose_sign(writer, ordered), marker[24] = {(char)(ordered ? '-' : sign), ' '};
	size_t start = margin->out->n;
	/* CommonMark 5.2: a list may follow a line of text at once, if it starts from 1. */
	bool tight = nodes[nodes[list].parent].element == EL_LI;
	EACH_CHILD (child, writer->dom, list) {
		if (nodes[child].hidden)
			continue;
		bool item = nodes[child].element == EL_LI;
		if (!item && nodes[child].element != EL_UL && nodes[child].element != EL_OL) {
			write_node(writer, child, style);
			continue;
		}
		if (writer->phrase.runs.n)
			begun = tight = false;
		end_paragraph(writer);
		if (item && ordered) {
			number = number_in(writer, &nodes[child], S("value"), number);
			snprintf(marker, sizeof marker, "%lld%c ", (long long)number++, sign);
		}
		margin->tight |= item && (begun || (tight && (!ordered || number == 2)));
		/* A list that stands directly in a list belongs to the item before it. */
		margin_open(margin, marker, !item && begun);
		writer->task = (char)(item ? task_of(writer->dom, child) : 0);
		write_node(writer, child, style);
		writer->task = 0;
		begun |= margin_close(margin);
		margin->tight = false;
	}
	if (margin->out->n > start) {
		writer->last_list.end = margin->out->n;
		writer->last_list.depth = margin->depth;
		writer->last_list.sign = sign;
	}
}

static void end_row(Buf *out, uint32_t column, uint32_t width)
{
	for (; column < width; column++)
		buf_add(out, S("| "));
	buf_add(out, S("|\n"));
}

static void end_header(Buf *out, uint32_t column, uint32_t width)
{
	end_row(out, column, width);
	for (uint32_t i = 0; i < width; i++)
		buf_add(out, S("| --- "));
	buf_add(out, S("|\n"));
}

/* A cell that spans others is written in the first of them. The header of a row is bold. */
static void write_grid(MarkdownWriter *writer, const Grid *grid, PhraseStyle style)
{
	enum { WIDEST_PADDED = 64 }; /* a short row is valid, so a vast one need not be matched */
	Buf *out = &writer->block;
	if (!grid->has_header)
		end_header(out, 0, grid->columns);
	uint32_t column = 0;
	for (const GridCell *cell = grid->at; cell < grid->at + grid->n; cell++) {
		bool in_header = grid->has_header && !cell->row;
		PhraseStyle own = style;
		if (!in_header && writer->dom->nodes.at[cell->node].element == EL_TH)
			own.typeface |= BOLD;
		for (; column <= cell->column; column++)
			buf_add(out, S("| "));
		gather_line(writer, cell->node, own);
		inlines_write(out, &writer->phrase, IN_CELL);
		text_collapse(out, S(" "));
		if (cell + 1 < grid->at + grid->n && cell[1].row == cell->row)
			continue;
		if (in_header)
			end_header(out, column, grid->columns);
		else
			end_row(out, column, MIN(grid->columns, WIDEST_PADDED));
		column = 0;
	}
	write_block(writer);
}

static void write_cells_as_line(MarkdownWriter *writer, const Grid *grid, PhraseStyle style)
{
	for (size_t i = 0; i < grid->n; i++) {
		gather_line(writer, grid->at[i].node, style);
		phrase_add(&writer->phrase, S(" "), style);
	}
}

static void write_table(MarkdownWriter *writer, uint32_t table, PhraseStyle style)
{
	Grid grid = {0};
	bool holds_data = grid_read(&grid, writer->dom, table) && grid.n;
	/* The caption, and whatever else is in no cell, goes first. */
	for (size_t i = 0; holds_data && i < grid.n; i++)
		writer->dom->nodes.at[grid.at[i].node].hidden = true;
	write_children(writer, table, style);
	end_paragraph(writer);
	writer->margin.tight = false;
	if (holds_data && grid_is_line(&grid, writer->dom))
		write_cells_as_line(writer, &grid, style);
	else if (holds_data)
		write_grid(writer, &grid, style);
	free(grid.at);
}

/* A lazy image has a placeholder in src. Of a srcset, the last URL is most often the largest. */
static Str image_url(MarkdownWriter *writer, const DomNode *image)
{
	Str found = {0};
	for (Str names = S(LAZY_SRC " " LAZY_SRCSET " src srcset"); !found.n && names.n;) {
		Str name = str_cut(&names, ' '), url = attribute(writer, image, name), next;
		for (Str rest = url; str_ends(name, S("srcset")) && srcset_next(&rest, &next);)
			url = next;
		found = destination_of(&writer->destinations, url);
	}
	return found;
}

static void write_image(MarkdownWriter *writer, const DomNode *image, PhraseStyle style)
{
	const DomNode *parent = &writer->dom->nodes.at[image->parent],
		      *first = parent + 1 + parent[1].blank;
	Str source = image_url(writer, image);
	if (!source.n && first->element == EL_SOURCE)
		source = image_url(writer, first);
	style.link = destination_use(&writer->destinations, style.link);
	Str description = attribute(writer, image, S("alt"));
	if (image->is_icon && !source.n)
		phrase_add(&writer->phrase, description, style);
	/* An empty alt says that the image is only decoration. */
	if (!source.n || (!description.n && dom_attribute(writer->dom, image, S("alt")).p))
		return;
	add_anchors(writer, image->end, style);
	phrase_add_image(&writer->phrase, description, source, style);
}

static void write_structure(MarkdownWriter *writer, uint32_t index, PhraseStyle style)
{
	Element element = writer->dom->nodes.at[index].element;
	if (element_is(element, HEADING)) {
		write_heading(writer, index, style);
	} else if (element_is(element, PRESERVES)) {
		fragments_pass(&writer->fragments, writer->dom->nodes.at[index].end);
		write_anchors(writer);
		code_block_of_element(&writer->block, writer->dom, index);
		write_block(writer);
	} else if (element == EL_UL || element == EL_OL || element == EL_MENU) {
		write_list(writer, index, style);
	} else if (element == EL_TABLE) {
		write_table(writer, index, style);
	} else {
		/* In XHTML, even a rule can have children. */
		if (element == EL_HR)
			margin_write(&writer->margin, S("***"));
		write_children(writer, index, style);
	}
}

/* A note may be a table of an icon and its text. */
static void flatten_frame(Dom *dom, uint32_t note)
{
	enum { NEAR = 8 };
	DomNode *nodes = dom->nodes.at;
	for (uint32_t i = note; i < MIN(nodes[note].end, note + NEAR); i++) {
		if (nodes[i].is_text && !nodes[i].blank)
			return;
		if (nodes[i].element == EL_TABLE && nodes[i].end + NEAR > nodes[note].end) {
			nodes[i].element = EL_DIV;
			return;
		}
	}
}

static void write_quoted(MarkdownWriter *writer, uint32_t index, PhraseStyle style)
{
	bool quotation = writer->dom->nodes.at[index].element == EL_BLOCKQUOTE;
	if (!quotation)
		flatten_frame(writer->dom, index);
	/* The parts of a note have names like its own, and it may be in a quotation already. */
	bool outer = writer->in_note;
	writer->in_note = true;
	margin_open(&writer->margin, "> ", false);
	write_structure(writer, index, style);
	end_paragraph(writer);
	margin_close(&writer->margin);
	writer->in_note = outer;
}

static void write_formula(MarkdownWriter *writer, Str source, bool display, PhraseStyle style)
{
	writer->scratch.n = 0;
	tex_join_lines(&writer->scratch, source);
	Str tex = buf_str(&writer->scratch);
	if (display)
		end_paragraph(writer);
	if (tex.n && (!display || writer->one_line))
		phrase_add_run(&writer->phrase, tex, TEX, style);
	else if (markdown_would_change(tex))
		code_block_add(&writer->block, tex, S("math"));
	else if (tex.n)
		buf_printf(&writer->block, "$$%.*s$$", FMT(tex));
	if (display)
		end_paragraph(writer);
}

static void write_text(MarkdownWriter *writer, const DomNode *node, PhraseStyle style)
{
	Str text = dom_text(writer->dom, node);
	if (!node->blank) {
		style.link = destination_use(&writer->destinations, style.link);
		if (writer->task && !writer->one_line) {
			phrase_add_run(&writer->phrase, writer->task == 'x' ? S("[x]") : S("[ ]"),
				       VERBATIM, (PhraseStyle){0});
			phrase_add(&writer->phrase, S(" "), style);
		}
		writer->task = 0;
		add_anchors(writer, (uint32_t)(node - writer->dom->nodes.at), style);
	}
	if (node->formula) {
		write_formula(writer, text, node->formula == DISPLAY_FORMULA, style);
		return;
	}
	for (Formula formula; !(style.typeface & CODE) && formula_find(text, &formula);
	     text = formula.after) {
		phrase_add(&writer->phrase, formula.before, style);
		style.link = destination_use(&writer->destinations, style.link);
		write_formula(writer, formula.tex, formula.display, style);
	}
	phrase_add(&writer->phrase, text, style);
}

static PhraseStyle style_within(MarkdownWriter *writer, const DomNode *node, PhraseStyle style)
{
	Element element = node->element;
	size_t scripts = strlen(style.scripts);
	/* A heading that links within its page only links to itself, or to the table of contents.
	 */
	if (element == EL_A &&
	    !(writer->in_heading && str_starts(attribute(writer, node, S("href")), S("#"))))
		style.link = url_in(writer, node, S("href"));
	if ((element == EL_SUP || element == EL_SUB) && scripts + 1 < sizeof style.scripts)
		style.scripts[scripts] = element == EL_SUP ? 'p' : 'b';
	style.struck |= element_is_struck(element);
	style.typeface |= element == EL_B || element == EL_STRONG                    ? BOLD
			  : element == EL_I || element == EL_EM || element == EL_VAR ? ITALIC
			  : element_is_code(element)                                 ? CODE
										     : 0;
	if (node < writer->dom->nodes.at + writer->term_end)
		style.typeface &= ~(unsigned)ITALIC;
	return style;
}

/* A cell can hold no fence, so each line of a block of code is a span. */
static void write_code_lines(MarkdownWriter *writer, uint32_t pre, PhraseStyle style)
{
	writer->scratch.n = 0;
	plain_write(&writer->scratch, writer->dom, pre);
	for (Str rest = buf_str(&writer->scratch); rest.n;) {
		Str line = str_cut(&rest, '\n');
		while (line.n && ascii_space(line.p[line.n - 1]))
			line.n--;
		style.link = destination_use(&writer->destinations, style.link);
		if (line.n)
			phrase_add_run(&writer->phrase, line, CODE, style);
		phrase_break_line(&writer->phrase);
	}
}

static void write_node(MarkdownWriter *writer, uint32_t index, PhraseStyle style)
{
	const DomNode *node = &writer->dom->nodes.at[index];
	Element element = node->element;
	if (node->hidden)
		return;
	if (node->is_text) {
		write_text(writer, node, style);
	} else if (element == EL_BR) {
		if (writer->phrase.gap == '\n')
			end_paragraph(writer);
		phrase_break_line(&writer->phrase);
		write_children(writer, index, style); /* in XHTML it may be left open */
	} else if (element == EL_IMG) {
		write_image(writer, node, style);
		write_children(writer, index, style);
	} else if (element_is(element, OWN_LINE) || element == EL_TD || element == EL_TH) {
		end_paragraph(writer);
		/* Markdown has no definition lists, and a plain term would pass for a paragraph. */
		if (element == EL_DT && !writer->one_line) {
			style.typeface = BOLD;
			writer->term_end = node->end;
		}
		if (writer->one_line && element_is(element, PRESERVES))
			write_code_lines(writer, index, style);
		else if (writer->one_line)
			write_children(writer, index, style);
		else if (element == EL_BLOCKQUOTE ||
			 (!writer->in_note && is_note(writer->dom, index)))
			write_quoted(writer, index, style);
		else
			write_structure(writer, index, style);
		end_paragraph(writer);
	} else {
		write_children(writer, index, style_within(writer, node, style));
	}
}

void markdown_write(Buf *out, Dom *dom, Destinations destinations)
{
	MarkdownWriter writer = {.dom = dom,
				 .destinations = destinations,
				 .fragments = {dom, .relinker = destinations.relinker},
				 .margin.out = out};
	write_children(&writer, 0, (PhraseStyle){0});
	end_paragraph(&writer);
	fragments_free(&writer.fragments);
	phrase_free(&writer.phrase);
	destinations_free(&writer.destinations);
	buf_free(&writer.block);
	buf_free(&writer.scratch);
}
