#include "http/content_type.h"

#include "record/record.h"

bool header_is_token(Str text)
{
	for (size_t i = 0; i < text.n; i++) {
		char c = text.p[i];
		if (!ascii_letter(c) && !ascii_digit(c) && !(c && strchr("!#$%&'*+-.^_`|~", c)))
			return false;
	}
	return text.n > 0;
}

/* Like str_cut, but a separator within a quoted string does not count. */
static Str cut_outside_quotes(Str *rest, char separator)
{
	size_t n = 0;
	for (bool quoted = false; n < rest->n && (quoted || rest->p[n] != separator); n++) {
		if (quoted && rest->p[n] == '\\' && n + 1 < rest->n)
			n++;
		else if (rest->p[n] == '"')
			quoted = !quoted;
	}
	Str head = str_upto(*rest, n);
	*rest = str_from(*rest, n + (n < rest->n));
	return head;
}

/* MIME Sniffing Standard, 4.4. The type is empty if the text is not valid. */
static ContentType parse(Str text)
{
	ContentType parsed = {.type = str_trim(str_cut(&text, ';'))};
	Str subtype = parsed.type;
	if (!header_is_token(str_cut(&subtype, '/')) || !header_is_token(subtype))
		return (ContentType){0};
	while (text.n && !parsed.charset.n) {
		Str value = str_trim(cut_outside_quotes(&text, ';'));
		if (!str_case_eq(str_cut(&value, '='), S("charset")))
			continue;
		parsed.charset = value;
		if (str_starts(value, S("\""))) {
			value = str_from(value, 1);
			parsed.charset = str_cut(&value, '"');
		}
	}
	return parsed;
}

/* The last valid type counts. Without a charset, it has that of the first in its run of equals. */
ContentType content_type_of(Str headers)
{
	ContentType result = {0};
	Str first_charset = {0};
	for (Str list; headers_next(&headers, S("Content-Type"), &list);) {
		while (list.n) {
			ContentType next = parse(cut_outside_quotes(&list, ','));
			if (!next.type.n || str_eq(next.type, S("*/*")))
				continue;
			if (!str_case_eq(next.type, result.type))
				first_charset = next.charset;
			result = (ContentType){next.type,
					       next.charset.n ? next.charset : first_charset};
		}
	}
	return result;
}
