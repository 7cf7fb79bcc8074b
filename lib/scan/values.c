#include "scan/values.h"

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

#define SPACES " \t\n\f\r"

/* These take the longest start of `rest` whose characters are all in `set`, or all not in it. */
static Str take_while(Str *rest, const char *set)
{
	size_t n = 0;
	while (n < rest->n && is_one_of(rest->p[n], set))
		n++;
	Str head = str_upto(*rest, n);
	*rest = str_from(*rest, n);
	return head;
}

static Str take_until(Str *rest, const char *set)
{
	size_t n = 0;
	while (n < rest->n && !is_one_of(rest->p[n], set))
		n++;
	Str head = str_upto(*rest, n);
	*rest = str_from(*rest, n);
	return head;
}

/* Takes `word` in any case, with the white space after it. */
static bool take_word(Str *rest, Str word)
{
	if (!str_case_starts(*rest, word))
		return false;
	*rest = str_from(*rest, word.n);
	take_while(rest, SPACES);
	return true;
}

bool has_any_word(Str list, Str words)
{
	for (; list.n; take_while(&list, SPACES)) {
		Str word = take_until(&list, SPACES);
		for (Str rest = words; rest.n;)
			if (str_case_eq(str_cut(&rest, ' '), word))
				return true;
	}
	return false;
}

/* HTML Standard, 4.2.5.3: the shared declarative refresh steps. */
Str refresh_url(Str content)
{
	take_while(&content, SPACES);
	if (!take_while(&content, "0123456789.").n || !content.n ||
	    !is_one_of(content.p[0], ";," SPACES))
		return S("");
	take_while(&content, SPACES);
	if (!take_word(&content, S(";")))
		take_word(&content, S(","));
	Str url = content;
	if (!take_word(&url, S("url")) || !take_word(&url, S("=")))
		url = content;
	if (url.n && is_one_of(url.p[0], "'\"")) {
		Str inside = str_from(url, 1);
		url = str_cut(&inside, url.p[0]);
	}
	return url;
}

bool refresh_is_prompt(Str content)
{
	enum { MOST_SECONDS = 10 };
	int64_t seconds;
	take_while(&content, SPACES);
	return str_to_int(take_while(&content, "0123456789"), &seconds) && seconds <= MOST_SECONDS;
}

/* HTML Standard, 4.8.4.3.10. A URL may hold commas; so may a descriptor, within parentheses. */
bool srcset_next(Str *srcset, Str *url)
{
	take_while(srcset, "," SPACES);
	*url = take_until(srcset, SPACES);
	if (!str_ends(*url, S(",")))
		while (take_until(srcset, ",("), str_starts(*srcset, S("(")))
			str_cut(srcset, ')');
	while (str_ends(*url, S(",")))
		url->n--;
	return url->n;
}

/* RFC 9110, 5.6.6: a token, or a quoted string, which comes with its backslashes left in. */
static Str take_parameter_value(Str *rest)
{
	if (!str_starts(*rest, S("\"")))
		return str_trim(take_until(rest, ";,"));
	size_t end = 1;
	while (end < rest->n && rest->p[end] != '"')
		end += rest->p[end] == '\\' && end + 1 < rest->n ? 2 : 1;
	Str value = str_from(str_upto(*rest, end), 1);
	*rest = str_from(*rest, end);
	take_until(rest, ";,");
	return value;
}

/* RFC 8288, B.2. Of a parameter that is given twice, the first counts. */
bool link_header_next(Str *value, HeaderLink *link)
{
	take_while(value, "," SPACES);
	if (!take_word(value, S("<")))
		return false;
	*link = (HeaderLink){.url = str_cut(value, '>')};
	for (take_while(value, SPACES); take_word(value, S(";"));) {
		Str name = str_trim(take_until(value, "=;,"));
		Str text = take_word(value, S("=")) ? take_parameter_value(value) : S("");
		Str *parameter = str_case_eq(name, S("rel"))      ? &link->rel
				 : str_case_eq(name, S("type"))   ? &link->type
				 : str_case_eq(name, S("anchor")) ? &link->anchor
								  : NULL;
		if (parameter && !parameter->p)
			*parameter = text;
	}
	return true;
}

/* "otherbot: noindex, nofollow" is for that crawler, but "max-image-preview: none" is a setting. */
bool robots_directives_have(Str directives, Str words)
{
	bool ours = true;
	while (take_while(&directives, ",;:" SPACES), directives.n) {
		Str word = take_until(&directives, ",;:" SPACES);
		take_while(&directives, SPACES);
		if (!str_starts(directives, S(":"))) {
			if (ours && has_any_word(word, words))
				return true;
		} else if (str_case_starts(word, S("max-")) ||
			   str_case_eq(word, S("unavailable_after"))) {
			/* A date may go on after a comma, and its time has colons. */
			take_until(&directives, ",;");
		} else if (!ascii_digit(word.p[0])) {
			ours = has_any_word(word, S("swim robots *"));
		}
	}
	return false;
}
