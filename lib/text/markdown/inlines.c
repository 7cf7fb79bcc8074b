/*
 * From the outside in, a run is wrapped in its link, its strikethrough, its scripts and its
 * emphasis. Asterisks and tildes are delimiters only between the right characters (CommonMark 6.2).
 * Where they cannot be, HTML's tags take their place.
 */
#include "text/markdown/inlines.h"

#include "base/utf8.h"
#include "text/markdown/escaping.h"

#include <unictype.h>

typedef struct {
	Buf *out;
	const Phrase *phrase;
	PhrasePlace place;
	size_t stars_end;  /* where in `out` the last closing asterisks end */
	bool stars_joined; /* the asterisks that opened that emphasis followed others at once */
	bool in_link;      /* where a bare URL is only text */
	bool tildes;       /* the open strikethrough is written with them */
} InlineWriter;

static const PhraseStyle no_style;

static uint32_t first_character(Str text)
{
	uint32_t c = ' ';
	utf8_decode(text, &c);
	return c;
}

static size_t last_length(Str text)
{
	size_t length = MIN(text.n, 1);
	while (length < text.n && (text.p[text.n - length] & 0xC0) == 0x80)
		length++;
	return length;
}

static uint32_t last_character(Str text)
{
	return first_character(str_from(text, text.n - last_length(text)));
}

/* Any character may stand outside a delimiter that has one of these inside it. */
static bool is_wordlike(uint32_t c)
{
	return c != ' ' && c != '\n' &&
	       !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_S);
}

/* And any may stand inside one that has one of these outside. GitHub looks past a tilde. */
static bool is_boundary(uint32_t c)
{
	return c < 0x80 ? c != '~' && !ascii_letter((char)c) && !ascii_digit((char)c)
			: uc_is_general_category_withtable(c, UC_CATEGORY_MASK_P);
}

static Str text_of(const Phrase *phrase, size_t index)
{
	const PhraseRun *run = &phrase->runs.at[index];
	return (Str){buf_str(&phrase->text).p + run->start, run->end - run->start};
}

static const PhraseStyle *style_at(const Phrase *phrase, size_t index)
{
	return index < phrase->runs.n ? &phrase->runs.at[index].style : &no_style;
}

static bool touches_next(const Phrase *phrase, size_t index)
{
	return index + 1 < phrase->runs.n &&
	       phrase->runs.at[index + 1].start == phrase->runs.at[index].end;
}

static size_t shared_scripts(const PhraseStyle *a, const PhraseStyle *b)
{
	size_t count = 0;
	while (a->link.p == b->link.p && a->struck == b->struck && a->scripts[count] &&
	       a->scripts[count] == b->scripts[count])
		count++;
	return count;
}

/* The character that will follow a run's emphasis, or a letter if that is not known. */
static uint32_t character_after(const Phrase *phrase, size_t index)
{
	const PhraseStyle *own = style_at(phrase, index), *next = style_at(phrase, index + 1);
	if (!touches_next(phrase, index) || own->link.p != next->link.p)
		return ' ';
	if (own->struck != next->struck)
		return 'a';
	if (strcmp(own->scripts, next->scripts) != 0 || next->typeface >= CODE)
		return '<';
	return next->typeface ? 'a' : first_character(text_of(phrase, index + 1));
}

static void write_words(InlineWriter *writer, Str text, bool touches)
{
	bool starts_line = !writer->out->n || last_character(buf_str(writer->out)) == '\n';
	markdown_add_text(writer->out, text,
			  writer->place == IN_CELL                       ? WITHIN_CELL
			  : writer->place == IN_PARAGRAPH && starts_line ? AT_LINE_START
									 : MID_LINE,
			  touches && !writer->in_link);
}

/* Punctuation that would spoil a delimiter goes outside it: **Price**:5. */
static Str delimitable_part(Str text, bool free_before, bool free_after)
{
	for (uint32_t c; !free_before && text.n && !is_wordlike(first_character(text));)
		text = str_from(text, MAX(utf8_decode(text, &c), 1));
	while (!free_after && text.n && !is_wordlike(last_character(text)))
		text.n -= last_length(text);
	return text;
}

static void write_emphasis(InlineWriter *writer, size_t index)
{
	static const char *const opening[] = {"", "<em>", "<strong>", "<em><strong>"};
	static const char *const closing[] = {"", "</em>", "</strong>", "</strong></em>"};
	Buf *out = writer->out;
	Str text = text_of(writer->phrase, index);
	unsigned typeface = style_at(writer->phrase, index)->typeface;
	bool after_stars = out->n && writer->stars_end == out->n;
	Str part = delimitable_part(text, !after_stars && is_boundary(last_character(buf_str(out))),
				    is_boundary(character_after(writer->phrase, index)));
	bool joins = after_stars && part.p == text.p;
	/* Twice in a row, joined asterisks could fall foul of the rule of multiples of 3. */
	if (!part.n || (joins && writer->stars_joined)) {
		buf_add(out, str_of(opening[typeface]));
		write_words(writer, text, true);
		buf_add(out, str_of(closing[typeface]));
		return;
	}
	size_t start = (size_t)(part.p - text.p);
	write_words(writer, str_upto(text, start), true);
	buf_add(out, str_upto(S("***"), typeface));
	write_words(writer, part, touches_next(writer->phrase, index));
	buf_add(out, str_upto(S("***"), typeface));
	writer->stars_end = out->n;
	writer->stars_joined = joins;
	write_words(writer, str_from(text, start + part.n), true);
}

/* GitHub reads $x$ only between words, and after Markdown has had its turn. $`x`$ always works. */
static void write_tex(InlineWriter *writer, size_t index)
{
	const Phrase *phrase = writer->phrase;
	Str tex = text_of(phrase, index);
	bool as_code = markdown_would_change(tex) ||
		       is_wordlike(last_character(buf_str(writer->out))) ||
		       (touches_next(phrase, index) &&
			is_wordlike(first_character(text_of(phrase, index + 1))));
	buf_addc(writer->out, '$');
	(as_code ? markdown_add_code : markdown_add_verbatim)(writer->out, tex,
							      writer->place == IN_CELL);
	buf_addc(writer->out, '$');
}

static void write_run(InlineWriter *writer, size_t index)
{
	const PhraseRun *run = &writer->phrase->runs.at[index];
	Str text = text_of(writer->phrase, index);
	if (run->style.typeface == CODE) {
		markdown_add_code(writer->out, text, writer->place == IN_CELL);
	} else if (run->style.typeface == TEX) {
		write_tex(writer, index);
	} else if (run->style.typeface == VERBATIM) {
		markdown_add_verbatim(writer->out, text, writer->place == IN_CELL);
	} else if (run->style.typeface == IMAGE) {
		buf_add(writer->out, S("!["));
		markdown_add_text(writer->out, text,
				  writer->place == IN_CELL ? WITHIN_CELL : MID_LINE, false);
		markdown_add_destination(writer->out, run->source);
	} else if (run->style.typeface) {
		write_emphasis(writer, index);
	} else {
		write_words(writer, text,
			    touches_next(writer->phrase, index) || run->style.struck ||
				    run->style.scripts[0]);
	}
}

static bool goes_on_struck(const PhraseStyle *a, const PhraseStyle *b)
{
	return a->struck && b->struck && a->link.p == b->link.p;
}

/* Whether tildes will do around the struck runs that start here. */
static bool suits_tildes(const InlineWriter *writer, size_t first)
{
	const Phrase *phrase = writer->phrase;
	size_t last = first;
	while (goes_on_struck(style_at(phrase, last), style_at(phrase, last + 1)))
		last++;
	const PhraseStyle *start = style_at(phrase, first), *end = style_at(phrase, last);
	const PhraseStyle *next = style_at(phrase, last + 1);
	uint32_t before = last_character(buf_str(writer->out));
	if (before == '*' || before == '~')
		return false;
	bool opens = is_boundary(before) || (!start->typeface && !start->scripts[0] &&
					     is_wordlike(first_character(text_of(phrase, first))));
	if (!touches_next(phrase, last) || end->link.p != next->link.p)
		return opens;
	uint32_t after = first_character(text_of(phrase, last + 1));
	return opens && !next->typeface &&
	       (is_boundary(after) || (!end->typeface && !end->scripts[0] &&
				       is_wordlike(last_character(text_of(phrase, last)))));
}

static void open_wrappers(InlineWriter *writer, size_t index)
{
	Buf *out = writer->out;
	const PhraseStyle *own = style_at(writer->phrase, index);
	const PhraseStyle *previous = index ? style_at(writer->phrase, index - 1) : &no_style;
	if (own->link.n && previous->link.p != own->link.p) {
		if (str_ends(buf_str(out), S("!"))) { /* or it would be an image */
			out->n--;
			buf_add(out, S("\\!"));
		}
		buf_addc(out, '[');
	}
	if (own->struck && !goes_on_struck(previous, own)) {
		writer->tildes = suits_tildes(writer, index);
		buf_add(out, writer->tildes ? S("~~") : S("<del>"));
	}
	for (size_t i = shared_scripts(previous, own); own->scripts[i]; i++)
		buf_printf(out, "<su%c>", own->scripts[i]);
}

static void close_wrappers(InlineWriter *writer, size_t index)
{
	const PhraseStyle *own = style_at(writer->phrase, index);
	const PhraseStyle *next = style_at(writer->phrase, index + 1);
	for (size_t i = strlen(own->scripts); i > shared_scripts(own, next); i--)
		buf_printf(writer->out, "</su%c>", own->scripts[i - 1]);
	if (own->struck && !goes_on_struck(own, next))
		buf_add(writer->out, writer->tildes ? S("~~") : S("</del>"));
	if (own->link.n && next->link.p != own->link.p)
		markdown_add_destination(writer->out, own->link);
}

void inlines_write(Buf *out, Phrase *phrase, PhrasePlace place)
{
	InlineWriter writer = {.out = out, .phrase = phrase, .place = place};
	for (size_t i = 0; i < phrase->runs.n; i++) {
		if (i && !touches_next(phrase, i - 1)) {
			bool breaks = phrase->text.p[phrase->runs.at[i - 1].end] == '\n';
			buf_add(out, !breaks || place == IN_HEADING ? S(" ")
				     : place == IN_CELL             ? S("<br>")
								    : S("  \n"));
		}
		writer.in_link = style_at(phrase, i)->link.n;
		open_wrappers(&writer, i);
		write_run(&writer, i);
		close_wrappers(&writer, i);
	}
	phrase->text.n = phrase->runs.n = 0;
	phrase->gap = 0;
}
