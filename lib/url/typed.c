/* URLs as people type them, or save them in a list. */
#include "url/url.h"

#include "base/error.h"
#include "base/utf8.h"
#include "url/address.h"
#include "url/percent.h"

#define NOT_TEXT "it looks like UTF-16 or binary data; save the list as UTF-8"

static bool has_any(Str text, const char *characters)
{
	for (; *characters; characters++)
		if (str_find(text, *characters) < text.n)
			return true;
	return false;
}

/* Text copied from a page or a document brings spaces that cannot be seen. */
static Str trim(Str text)
{
	static const char *const spaces[] = {"\u00A0", "\u200B", "\u200E", "\u3000", "\uFEFF"};
	for (size_t before = SIZE_MAX; text.n < before;) {
		before = text.n;
		text = str_trim(text);
		for (size_t i = 0; i < COUNT(spaces); i++) {
			Str space = str_of(spaces[i]);
			text = str_from(text, str_starts(text, space) ? space.n : 0);
			text.n -= str_ends(text, space) ? space.n : 0;
		}
	}
	return text;
}

static Str unquote(Str text)
{
	static const char *const pairs[][2] = {{"\"", "\""},         {"'", "'"},
					       {"<", ">"},           {"`", "`"},
					       {"\u201C", "\u201D"}, {"\u2018", "\u2019"}};
	for (size_t i = 0; i < COUNT(pairs); i++) {
		Str open = str_of(pairs[i][0]), close = str_of(pairs[i][1]);
		if (str_starts(text, open) && str_ends(str_from(text, open.n), close))
			return trim(str_from(str_upto(text, text.n - close.n), open.n));
	}
	return text;
}

static bool starts_as_url(Str text)
{
	return str_case_starts(text, S("http://")) || str_case_starts(text, S("https://")) ||
	       str_case_starts(text, S("www."));
}

/* The first bytes of gzip, zstd, xz, zip and bzip2, whose fourth byte varies. */
static bool is_compressed(Str text)
{
	return str_starts(text, S("\x1F\x8B")) || str_starts(text, S("(\xB5/\xFD")) ||
	       str_starts(text, S("\3757zXZ")) || str_starts(text, S("PK\3\4")) ||
	       (str_starts(text, S("BZh")) && str_contains(str_upto(text, 10), S("1AY&SY")));
}

bool url_list_is_text(Str start)
{
	if (is_compressed(start))
		return fail("it looks like a compressed file; unpack the list first, as zcat does");
	if (str_starts(start, S("\xFF\xFE")) || str_starts(start, S("\xFE\xFF")) ||
	    str_find(str_upto(start, 2), '\0') < MIN(start.n, 2))
		return fail(NOT_TEXT);
	return true;
}

static bool check_encoding(Str text)
{
	if (!url_list_is_text(text))
		return false;
	if (str_find(text, '\0') < text.n)
		return fail(NOT_TEXT);
	if (!utf8_valid(text))
		return fail("it is not UTF-8; save the list as UTF-8");
	return true;
}

/* A query may well list URLs, so there only white space is taken to separate two. */
static bool check_alone(Str text)
{
	size_t query = str_find(text, '?');
	for (size_t i = 0; i < text.n; i++) {
		char c = text.p[i];
		bool separates =
			ascii_space(c) || (i < query && (c == ',' || c == ';' || c == '|'));
		if (c == '\r' || c == '\n')
			return fail("it has a line break inside; end each line with LF or CRLF");
		if (separates && starts_as_url(str_from(text, i + 1)))
			return fail(
				"it looks like several URLs or columns; give one URL on each line");
	}
	/* Other commas are common in URLs, so "example.org/a,b" has to pass for one. */
	if (has_any(text, "\t") || str_contains(text, S("\",")) || str_contains(text, S(",\"")) ||
	    str_contains(text, S("\";")) || str_contains(str_upto(text, query), S("/,")))
		return fail("it looks like a row of a table; give only the column of URLs");
	if (str_contains(text, S(" #")))
		return fail("a comment needs a line of its own");
	if (has_any(str_upto(text, 1), "\"'<`") ||
	    (str_ends(text, S("\"")) && str_find(text, '"') == text.n - 1))
		return fail("it has a quote or bracket at one end only");
	return true;
}

/* What precedes the path, query and fragment. */
static Str authority_of(Str text)
{
	size_t end = 0;
	while (end < text.n && !has_any(str_upto(str_from(text, end), 1), "/\\?#"))
		end++;
	return str_upto(text, end);
}

static bool is_file_path(Str text)
{
	bool drive = url_scheme_of(text).n == 1 && has_any(str_upto(str_from(text, 2), 1), "/\\");
	return drive || (has_any(str_upto(text, 1), "/\\.~") && !str_starts(text, S("//")));
}

/* Whether a name ends as files do and no top-level domain does. */
static bool is_file_name(Str host)
{
	Str endings = S("txt csv tsv json jsonl xml html htm php db sqlite gz lst list xlsx pdf");
	while (endings.n) {
		Str ending = str_cut(&endings, ' ');
		if (str_ends(host, ending) && str_ends(str_upto(host, host.n - ending.n), S(".")))
			return true;
	}
	return false;
}

/* The parser takes any word for a host. Without a scheme, a word is more often something else. */
static bool check_bare_host(const Url *url, Str authority)
{
	Str host = url_host(url);
	bool has_port = has_any(authority, ":");
	if (url->login.n && !has_port)
		return fail("it looks like an e-mail address");
	if (is_file_name(host))
		return fail("it looks like a file name; a list of URLs goes on standard input");
	if (!has_port && !has_any(host, ".") && !host_is_loopback(host))
		return fail(
			"it is one word, not a host name; for such a host, write http:// first");
	if (has_any(str_from(host, host.n - 1), "0123456789") && has_any(host, ".") &&
	    !str_contains(authority, host))
		return fail("it looks like a number, not an address");
	return true;
}

static bool check_host(const Url *url)
{
	Str host = url_host(url);
	if (str_starts(host, S("ht")) &&
	    str_listed(S("http https htp htps http; https; http. https."), ' ', host))
		return fail("the scheme is mistyped or doubled; start with http:// or https://");
	if (has_any(host, ",;"))
		return fail("its host has a comma or semicolon; from a table, give only the URLs");
	if (has_any(host, "!\"$&'()*+=`{}~") || str_starts(host, S(".")) ||
	    str_contains(host, S("..")))
		return fail("its host is not a name that can be looked up");
	return true;
}

/* "example.org:8080" and "me:secret@example.org" only look as if they had a scheme. */
static bool has_scheme(Str text)
{
	Str scheme = url_scheme_of(text);
	if (!scheme.n)
		return false;
	Str after = authority_of(str_from(text, scheme.n + 1));
	if (str_case_eq(scheme, S("http")) || str_case_eq(scheme, S("https")) ||
	    str_case_eq(scheme, S("mailto")) || str_case_eq(scheme, S("tel")) || !after.n)
		return true;
	return !ascii_digit(after.p[0]) && !has_any(after, "@") && !has_any(scheme, ".");
}

/* Most lines of a long list are whole URLs with no character that could show a slip. */
static bool is_tidy(Str text)
{
	for (size_t i = 0; i < text.n; i++) {
		char c = text.p[i];
		if (percent_needed(c, IN_QUERY) || c == ',' || c == ';' || c == '|')
			return false;
	}
	return str_starts(text, S("https://")) || str_starts(text, S("http://"));
}

bool url_parse_typed(Url *url, Str input)
{
	if (is_tidy(input))
		return url_parse(url, input, NULL, S("")) && check_host(url);
	if (!check_encoding(input))
		return false;
	Str text = unquote(trim(input));
	if (!text.n)
		return fail("it is empty");
	if (!check_alone(text))
		return false;
	if (is_file_path(text))
		return fail("it looks like a file path; a list of URLs goes on standard input");
	if (str_starts(text, S(":/")))
		return fail("the scheme is mistyped; start with http:// or https://");
	if (has_scheme(text))
		return url_parse(url, text, NULL, S("")) && check_host(url);

	text = str_from(text, str_starts(text, S("//")) ? 2 : 0);
	Str authority = authority_of(text);
	if (has_any(authority, " "))
		return fail("it has a space where the host should be; give one URL on each line");
	Buf whole = {0};
	buf_add(&whole, S("https://"));
	buf_add(&whole, text);
	bool valid = url_parse(url, buf_str(&whole), NULL, S(""));
	buf_free(&whole);
	return valid && check_host(url) && check_bare_host(url, authority);
}

bool url_line_is_comment(Str line)
{
	line = trim(line);
	return !line.n || line.p[0] == '#';
}
