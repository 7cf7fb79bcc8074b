#include "text/markdown/phrase.h"

#include "base/utf8.h"

/* The length of the white space that starts `text`: CommonMark's, section 2.1, or a control. */
static size_t space_length(Str text)
{
	uint32_t c = (unsigned char)text.p[0];
	size_t length = c < 0x80 ? 1 : utf8_decode(text, &c);
	bool space = c == ' ' || is_control(c) || c == 0xA0 || c == 0x1680 || c == 0x202F ||
		     (c >= 0x2000 && c <= 0x200A) || c == 0x205F || c == 0x3000 || c == 0xFEFF;
	return space ? length : 0;
}

/* Makes the last run one of that style. A gap between two styles belongs to neither. */
static void begin_run(Phrase *phrase, PhraseStyle style)
{
	const PhraseRun *last = phrase->runs.n ? &phrase->runs.at[phrase->runs.n - 1] : NULL;
	if (last && phrase->gap)
		buf_addc(&phrase->text, phrase->gap);
	if (!last || last->style.typeface != style.typeface || last->style.link.p != style.link.p ||
	    (style.typeface & IMAGE) || phrase->gap == '\n')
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
	begin_run(phrase, (PhraseStyle){IMAGE, style.link});
	for (size_t i = 0; i < description.n; i++)
		buf_addc(&phrase->text,
			 (char)(ascii_space(description.p[i]) ? ' ' : description.p[i]));
	phrase->runs.at[phrase->runs.n - 1].end = phrase->text.n;
	phrase->runs.at[phrase->runs.n - 1].source = source;
}

void phrase_break_line(Phrase *phrase)
{
	phrase->gap = '\n';
}

static bool is_alphanumeric(char c)
{
	return ascii_letter(c) || ascii_digit(c);
}

static bool is_among(char c, const char *set)
{
	return c && strchr(set, c);
}

/* Whether a character could be markup wherever it stands in a line. */
static bool is_special(Str word, size_t i)
{
	bool last = i + 1 == word.n;
	if (word.p[i] == '_')
		return !i || last || !is_alphanumeric(word.p[i - 1]) ||
		       !is_alphanumeric(word.p[i + 1]);
	if (word.p[i] == '&')
		return last || is_alphanumeric(word.p[i + 1]) || word.p[i + 1] == '#';
	return is_among(word.p[i], "\\`*[]<>|~") || (word.p[i] == '#' && last);
}

/* The index of the character that would start a list or a heading, if the word began a line. */
static size_t find_block_marker(Str word)
{
	size_t digits = 0;
	while (digits < word.n && ascii_digit(word.p[digits]))
		digits++;
	if (digits)
		return digits + 1 == word.n && is_among(word.p[digits], ".)") ? digits : word.n;
	return word.n && is_among(word.p[0], "#+-=:") ? 0 : word.n;
}

/* GitHub's dialect makes a link of a bare URL, and would take backslashes or markup into it. */
static bool starts_autolink(Str word, size_t i)
{
	return str_starts(str_from(word, i), S("://")) ||
	       (word.p[i] == '.' && str_ends(str_upto(word, i), S("www")));
}

static void write_text(Buf *out, Str text, bool starts_line, bool touches_markup)
{
	while (text.n) {
		Str word = str_upto(text, str_find(text, ' '));
		size_t marker = starts_line ? find_block_marker(word) : word.n;
		bool risky = touches_markup && word.n == text.n;
		for (size_t i = 0; i < word.n; i++)
			risky |= is_special(word, i);
		for (size_t i = 0; i < word.n; i++) {
			if (i == marker ||
			    (risky && (is_special(word, i) || starts_autolink(word, i))))
				buf_addc(out, '\\');
			buf_addc(out, word.p[i]);
		}
		if (word.n < text.n)
			buf_addc(out, ' ');
		text = str_from(text, MIN(word.n + 1, text.n));
		starts_line = false;
	}
}

size_t longest_backticks(Str code)
{
	size_t longest = 0;
	for (size_t i = 0, length = 0; i < code.n; i++) {
		length = code.p[i] == '`' ? length + 1 : 0;
		longest = MAX(longest, length);
	}
	return longest;
}

static void write_code(Buf *out, Str code, bool in_cell)
{
	size_t fence = longest_backticks(code) + 1;
	Str padding = fence > 1 ? S(" ") : S("");
	memset(buf_room(out, fence), '`', fence);
	out->n += fence;
	buf_add(out, padding);
	for (size_t i = 0; i < code.n; i++) {
		if (in_cell && code.p[i] == '|')
			buf_addc(out, '\\');
		buf_addc(out, code.p[i]);
	}
	buf_add(out, padding);
	memset(buf_room(out, fence), '`', fence);
	out->n += fence;
}

static void write_destination(Buf *out, Str url)
{
	buf_add(out, S("]("));
	for (size_t i = 0; i < url.n; i++) {
		char c = url.p[i];
		if ((unsigned char)c <= ' ' || is_among(c, "<>|`\\\x7F")) {
			buf_add_hex(out, S("%"), c);
			continue;
		}
		if (c == '(' || c == ')')
			buf_addc(out, '\\');
		buf_addc(out, c);
		Str name = str_upto(str_from(url, i + 1), 34); /* of a character reference */
		if (c == '&' && str_find(name, ';') < str_find(name, '='))
			buf_add(out, S("amp;"));
	}
	buf_addc(out, ')');
}

/*
 * Whether asterisks between these two characters are sure to be emphasis (CommonMark 6.2), and
 * not text. Outside ASCII a character may be a letter or punctuation, so both must work.
 */
static bool can_delimit(char outside, char inside)
{
	bool apart = (unsigned char)outside < 0x80 && !is_alphanumeric(outside);
	return outside != '*' && (apart || is_alphanumeric(inside));
}

static char last_of(const Buf *out)
{
	return (char)(out->n ? out->p[out->n - 1] : '\n');
}

static void write_run(const Phrase *phrase, size_t index, Buf *out, PhrasePlace place)
{
	const PhraseRun *run = &phrase->runs.at[index];
	Str text = {buf_str(&phrase->text).p + run->start, run->end - run->start};
	bool touches = index + 1 < phrase->runs.n && run[1].start == run->end;
	if (run->style.typeface == CODE) {
		write_code(out, text, place == IN_CELL);
	} else if (run->style.typeface == IMAGE) {
		buf_add(out, S("!["));
		write_text(out, text, false, false);
		write_destination(out, run->source);
	} else {
		bool bare = touches && run[1].style.typeface < CODE &&
			    run[1].style.link.p == run->style.link.p;
		bool emphatic = can_delimit(last_of(out), text.p[0]) &&
				can_delimit((char)(bare ? phrase->text.p[run->end] : ' '),
					    text.p[text.n - 1]);
		Str stars = str_upto(S("***"), emphatic ? run->style.typeface : 0);
		buf_add(out, stars);
		write_text(out, text, place == IN_PARAGRAPH && last_of(out) == '\n', touches);
		buf_add(out, stars);
	}
}

void phrase_write(Phrase *phrase, Buf *out, PhrasePlace place)
{
	const PhraseRun *runs = phrase->runs.at;
	for (size_t i = 0; i < phrase->runs.n; i++) {
		Str link = runs[i].style.link;
		if (i && runs[i].start > runs[i - 1].end) {
			bool breaks =
				phrase->text.p[runs[i - 1].end] == '\n' && place == IN_PARAGRAPH;
			buf_add(out, breaks ? S("  \n") : S(" "));
		}
		if (link.n && (!i || runs[i - 1].style.link.p != link.p)) {
			if (last_of(out) == '!') { /* or it would be an image */
				out->n--;
				buf_add(out, S("\\!"));
			}
			buf_addc(out, '[');
		}
		write_run(phrase, i, out, place);
		if (link.n && (i + 1 == phrase->runs.n || runs[i + 1].style.link.p != link.p))
			write_destination(out, link);
	}
	phrase->text.n = phrase->runs.n = 0;
	phrase->gap = 0;
}

void phrase_free(Phrase *phrase)
{
	buf_free(&phrase->text);
	free(phrase->runs.at);
}
