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
	    style.typeface >= IMAGE || phrase->gap == '\n' ||
	    (style.typeface == CODE && phrase->ends_code))
		PUSH(phrase->runs, (PhraseRun){phrase->text.n, phrase->text.n, style, S("")});
	phrase->gap = 0;
	phrase->ends_code = false;
}

void phrase_add(Phrase *phrase, Str text, PhraseStyle style)
{
	if (style.typeface & CODE)
		style.typeface = CODE;
	while (text.n) {
		size_t length = space_length(text);
		if (length && !phrase->gap)
			phrase->gap = ' ';
		phrase->ends_code |= length && style.typeface != CODE;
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

void phrase_add_run(Phrase *phrase, Str text, Typeface typeface, PhraseStyle style)
{
	style.typeface = typeface;
	begin_run(phrase, style);
	for (size_t i = 0; i < text.n; i++)
		buf_addc(&phrase->text,
			 (char)((unsigned char)text.p[i] < ' ' && text.p[i] != '\t' ? ' '
										    : text.p[i]));
	phrase->runs.at[phrase->runs.n - 1].end = phrase->text.n;
}

void phrase_add_image(Phrase *phrase, Str description, Str source, PhraseStyle style)
{
	phrase_add_run(phrase, description, IMAGE, style);
	phrase->runs.at[phrase->runs.n - 1].source = source;
}

void tex_join_lines(Buf *out, Str tex)
{
	size_t start = out->n;
	for (bool escaped = false; tex.n;) {
		size_t length = space_length(tex);
		char c = tex.p[0];
		if (c == '%' && !escaped && str_find(str_upto(tex, 200), '\n') < MIN(tex.n, 200))
			length = str_find(tex, '\n'); /* a comment would swallow the joined lines */
		if (!length)
			buf_add(out, c == '`' ? S("‘") : str_upto(tex, 1));
		else if (out->n > start && out->p[out->n - 1] != ' ')
			buf_addc(out, ' ');
		escaped = c == '\\' && !escaped;
		tex = str_from(tex, MAX(length, 1));
	}
	out->n -= out->n > start && out->p[out->n - 1] == ' ';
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
