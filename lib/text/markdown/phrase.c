#include "text/markdown/phrase.h"

#include "base/utf8.h"

/* The length of the white space that starts `text`: CommonMark's, section 2.1, or a control. */
static size_t space_length(Str text)
{
	uint32_t c = (unsigned char)text.p[0];
	size_t length = c < 0x80 ? 1 : utf8_decode(text, &c);
	bool space = c <= ' ' || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 ||
		     c == 0xA0 || c == 0x1680 || c == 0x202F || (c >= 0x2000 && c <= 0x200A) ||
		     c == 0x205F || c == 0x3000 || c == 0xFEFF;
	return space ? length : 0;
}

/* Makes the last run one of that style. A gap between two styles belongs to neither. */
static void begin_run(Phrase *phrase, PhraseStyle style)
{
	const PhraseRun *last = phrase->runs.n ? &phrase->runs.at[phrase->runs.n - 1] : NULL;
	if (last && phrase->gap)
		buf_addc(&phrase->text, phrase->gap);
	if (!last || last->style.typeface != style.typeface || last->style.link.p != style.link.p ||
	    last->style.struck != style.struck ||
	    memcmp(last->style.scripts, style.scripts, sizeof style.scripts) != 0 ||
	    style.typeface >= IMAGE || phrase->gap == '\n')
		PUSH(phrase->runs, (PhraseRun){phrase->text.n, phrase->text.n, style, S("")});
	phrase->gap = 0;
}

void phrase_add(Phrase *phrase, Str text, PhraseStyle style)
{
	if (style.typeface & CODE)
		style.typeface = CODE;
	while (text.n) {
		size_t length = space_length(text);
		if (length && !phrase->gap)
			phrase->gap = ' ';
		if (!length) {
			while (length < text.n && !space_length(str_from(text, length)))
				length++;
			begin_run(phrase, style);
			buf_add(&phrase->text, str_upto(text, length));
			phrase->runs.at[phrase->runs.n - 1].end = phrase->text.n;
		}
		text = str_from(text, length);
	}
}

void phrase_add_image(Phrase *phrase, Str description, Str source, PhraseStyle style)
{
	style.typeface = IMAGE;
	begin_run(phrase, style);
	for (size_t i = 0; i < description.n; i++)
		buf_addc(&phrase->text,
			 (char)(ascii_space(description.p[i]) ? ' ' : description.p[i]));
	phrase->runs.at[phrase->runs.n - 1].end = phrase->text.n;
	phrase->runs.at[phrase->runs.n - 1].source = source;
}

/* Whether the less-than sign that starts `tex` could open a tag or an autolink (CommonMark 6.5). */
static bool could_open_tag(Str tex)
{
	if (tex.n < 2 || strchr("!?/", tex.p[1]))
		return tex.n > 1;
	size_t n = 1; /* a tag's name or an address cannot hold the dollar sign that ends the TeX */
	while (n < tex.n && n < 64 && !strchr(">=:@", tex.p[n]))
		n++;
	return n < tex.n && !ascii_space(tex.p[1]) && tex.p[1] != '=' &&
	       (ascii_letter(tex.p[1]) || tex.p[n] == '@');
}

void phrase_add_tex(Phrase *phrase, Str tex, size_t dollars, PhraseStyle style)
{
	Buf *text = &phrase->text;
	style.typeface = VERBATIM;
	begin_run(phrase, style);
	buf_add(text, str_upto(S("$$"), dollars));
	size_t start = text->n;
	for (bool escaped = false; tex.n;) {
		size_t length = space_length(tex);
		char c = tex.p[0];
		if (c == '%' && !escaped && str_find(str_upto(tex, 200), '\n') < MIN(tex.n, 200))
			length = str_find(tex, '\n'); /* a comment would swallow the joined lines */
		if (!length)
			buf_add(text, c == '`' ? S("‘") : str_upto(tex, 1));
		/* TeX ignores a space, which is enough to keep Markdown from seeing markup. */
		if (length ? text->n > start && text->p[text->n - 1] != ' '
			   : (c == '<' && could_open_tag(tex)) || str_starts(tex, S("](")))
			buf_addc(text, ' ');
		escaped = c == '\\' && !escaped;
		tex = str_from(tex, MAX(length, 1));
	}
	text->n -= text->n > start && text->p[text->n - 1] == ' ';
	buf_add(text, str_upto(S("$$"), dollars));
	phrase->runs.at[phrase->runs.n - 1].end = text->n;
}

void phrase_add_verbatim(Phrase *phrase, Str markdown, PhraseStyle style)
{
	style.typeface = VERBATIM;
	begin_run(phrase, style);
	buf_add(&phrase->text, markdown);
	phrase->runs.at[phrase->runs.n - 1].end = phrase->text.n;
}

void phrase_break_line(Phrase *phrase)
{
	phrase->gap = '\n';
}

void phrase_free(Phrase *phrase)
{
	buf_free(&phrase->text);
	free(phrase->runs.at);
}
