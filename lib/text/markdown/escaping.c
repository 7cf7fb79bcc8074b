#include "text/markdown/escaping.h"

static bool is_alphanumeric(char c)
{
	return ascii_letter(c) || ascii_digit(c);
}

static bool is_among(char c, const char *set)
{
	return c && strchr(set, c);
}

/* Whether a character could be markup wherever it stands in a line. */
static bool is_special(Str word, size_t i, TextPlace place)
{
	bool last = i + 1 == word.n;
	if (word.p[i] == '_')
		return !i || last || !is_alphanumeric(word.p[i - 1]) ||
		       !is_alphanumeric(word.p[i + 1]);
	if (word.p[i] == '&')
		return last || is_alphanumeric(word.p[i + 1]) || word.p[i + 1] == '#';
	return is_among(word.p[i], "\\`*[]<>~") || (word.p[i] == '|' && place == WITHIN_CELL) ||
	       (word.p[i] == '#' && last);
}

/* The index of the character that would start a list, a heading or a table's rule, if the word
 * began a line. */
static size_t find_block_marker(Str word)
{
	size_t digits = 0;
	while (digits < word.n && ascii_digit(word.p[digits]))
		digits++;
	if (digits)
		return digits + 1 == word.n && is_among(word.p[digits], ".)") ? digits : word.n;
	return word.n && is_among(word.p[0], "#+-=:|") ? 0 : word.n;
}

/* GitHub's dialect makes a link of a bare URL, and would take backslashes or markup into it. */
static bool starts_autolink(Str word, size_t i)
{
	return str_starts(str_from(word, i), S("://")) ||
	       (word.p[i] == '.' && str_ends(str_upto(word, i), S("www")));
}

void markdown_add_text(Buf *out, Str text, TextPlace place, bool touches_markup)
{
	while (text.n) {
		Str word = str_upto(text, str_find(text, ' '));
		size_t marker = place == AT_LINE_START ? find_block_marker(word) : word.n;
		bool risky = touches_markup && word.n == text.n;
		for (size_t i = 0; i < word.n; i++)
			risky |= is_special(word, i, place);
		for (size_t i = 0; i < word.n; i++) {
			if (i == marker ||
			    (risky && (is_special(word, i, place) || starts_autolink(word, i))))
				buf_addc(out, '\\');
			buf_addc(out, word.p[i]);
		}
		if (word.n < text.n)
			buf_addc(out, ' ');
		text = str_from(text, MIN(word.n + 1, text.n));
		place = place == AT_LINE_START ? MID_LINE : place;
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

void markdown_add_verbatim(Buf *out, Str text, bool in_cell)
{
	for (size_t i = 0; i < text.n; i++) {
		if (in_cell && text.p[i] == '|')
			buf_addc(out, '\\');
		buf_addc(out, text.p[i]);
	}
}

void markdown_add_code(Buf *out, Str code, bool in_cell)
{
	size_t fence = longest_backticks(code) + 1;
	Str padding = fence > 1 ? S(" ") : S("");
	memset(buf_room(out, fence), '`', fence);
	out->n += fence;
	buf_add(out, padding);
	markdown_add_verbatim(out, code, in_cell);
	buf_add(out, padding);
	memset(buf_room(out, fence), '`', fence);
	out->n += fence;
}

/* Underscores make emphasis only outside words, and a backslash escapes only a sign. */
bool markdown_would_change(Str tex)
{
	for (size_t i = 0; i < tex.n; i++) {
		bool before_word =
			i + 1 < tex.n && (is_alphanumeric(tex.p[i + 1]) || tex.p[i + 1] == ' ');
		if (is_among(tex.p[i], "*~<$[]") || (tex.p[i] == '\\' && !before_word) ||
		    (is_among(tex.p[i], "&_") && is_special(tex, i, MID_LINE)))
			return true;
	}
	return false;
}

void markdown_add_destination(Buf *out, Str url)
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
