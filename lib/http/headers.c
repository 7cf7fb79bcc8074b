#include "http/headers.h"

#include <time.h>

void headers_add(Buf *headers, Str line)
{
	if (headers->n)
		buf_addc(headers,
			 str_starts(line, S(" ")) || str_starts(line, S("\t")) ? ' ' : '\n');
	buf_add(headers, str_trim(line));
}

bool headers_next(Str *headers, Str name, Str *value)
{
	while (headers->n) {
		Str line = str_cut(headers, '\n');
		if (str_case_eq(str_cut(&line, ':'), name)) {
			*value = str_trim(line);
			return true;
		}
	}
	return false;
}

Str headers_get(Str headers, Str name)
{
	Str value;
	return headers_next(&headers, name, &value) ? value : S("");
}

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
static ContentType parse_content_type(Str text)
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
			ContentType next = parse_content_type(cut_outside_quotes(&list, ','));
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

Str headers_media_type(Str headers, Buf *out)
{
	buf_set(out, content_type_of(headers).type);
	for (size_t i = 0; i < out->n; i++)
		out->p[i] = ascii_lower(out->p[i]);
	return buf_str(out);
}

int64_t headers_length(Str headers)
{
	int64_t length;
	return str_to_int(headers_get(headers, S("Content-Length")), &length) && length >= 0
		       ? length
		       : -1;
}

/* RFC 9110, 14.4. */
bool headers_content_range(Str headers, ContentRange *range)
{
	Str value = headers_get(headers, S("Content-Range"));
	return str_case_eq(str_cut(&value, ' '), S("bytes")) &&
	       str_to_int(str_cut(&value, '-'), &range->first) &&
	       str_to_int(str_cut(&value, '/'), &range->last) &&
	       str_to_int(value, &range->length) && range->first <= range->last &&
	       range->last < range->length;
}

/* Seconds east of UTC: from an offset, or a name of RFC 5322, 4.3. Any other name counts as UTC. */
static long zone_offset(const char *zone)
{
	struct tm parts = {0};
	if (strptime(zone, " %z", &parts))
		return parts.tm_gmtoff;
	Str names = S("EDT EST,CDT CST,MDT MST,PDT PST");
	for (long hours = -4; names.n; hours--)
		if (str_listed(str_cut(&names, ' '), ',', str_trim(str_of(zone))))
			return hours * 3600;
	return 0;
}

/* RFC 9110, 5.6.7: its three forms, and the looser ones that it encourages a recipient to take. */
Millis header_date(Str text)
{
	static const char *const forms[] = {"%d %b %Y %T", "%d-%b-%Y %T", "%b %d %T %Y",
					    "%d %b %Y %R"};
	char *copy = str_dup(text);
	struct tm parts = {0};
	const char *date = strptime(copy, " %a", &parts), *zone = NULL;
	date = date ? date + strspn(date, ", ") : copy;
	for (size_t i = 0; !zone && i < COUNT(forms); i++) {
		parts = (struct tm){0};
		zone = strptime(date, forms[i], &parts);
	}
	int year = parts.tm_year + 1900;
	if (year < 100)
		parts.tm_year = year < 70 ? year + 100 : year;
	Millis when = zone ? (timegm(&parts) - zone_offset(zone)) * SECOND : -1;
	free(copy);
	return when;
}

/* RFC 9110, 10.2.3. */
Millis headers_retry_after(Str headers)
{
	Str value = headers_get(headers, S("Retry-After"));
	double seconds;
	if (str_to_number(value, &seconds))
		return (Millis)MIN(seconds * SECOND, LONGEST_RETRY_AFTER);
	/* A date is read by the server's own clock, which may not agree with ours. */
	Millis until = header_date(value), now = header_date(headers_get(headers, S("Date")));
	Millis wait = until - (now < 0 ? clock_now() : now);
	return MIN(MAX(wait, 0), LONGEST_RETRY_AFTER);
}

static bool name_ends(Str name, Str suffix)
{
	return name.n >= suffix.n && str_case_eq(str_from(name, name.n - suffix.n), suffix);
}

/* A pair with no = is all value (RFC 6265bis, 5.6). */
static void add_masked_cookie(Buf *out, Str value)
{
	Str pair = str_upto(value, str_find(value, ';'));
	size_t equals = str_find(pair, '=');
	buf_add(out, equals < pair.n ? str_upto(pair, equals + 1) : S(" "));
	buf_add(out, S("***"));
	buf_add(out, str_from(value, pair.n));
}

/* Masks the user and password of a URL. In a Link header, each < starts another. */
static void add_masked_urls(Buf *out, Str value)
{
	while (value.n) {
		Str url = str_upto(value, 1 + str_find(str_from(value, 1), '<'));
		value = str_from(value, url.n);
		size_t start = 0;
		while (start < url.n && !strchr("/?#", url.p[start]))
			start++;
		bool has_host = str_starts(str_from(url, start), S("//"));
		size_t host = start += has_host ? 2 : 0;
		for (size_t i = start; has_host && i < url.n && !strchr("/\\?#>", url.p[i]); i++)
			host = url.p[i] == '@' ? i : host;
		buf_add(out, str_upto(url, start));
		buf_add(out, host > start ? S("***") : S(""));
		buf_add(out, str_from(url, host));
	}
}

/* Whether a header echoes a request's credentials, under their own name or another. */
static bool echoes_credentials(Str name, Str value)
{
	value = str_trim(value);
	Str scheme = str_cut(&value, ' ');
	return name_ends(name, S("Authorization")) ||
	       ((str_eq(scheme, S("Basic")) || str_eq(scheme, S("Bearer"))) && value.n &&
		str_find(value, ' ') == value.n && !name_ends(name, S("Authenticate")));
}

Str headers_mask(Str headers, bool cookies, Buf *out)
{
	out->n = 0;
	while (headers.n) {
		Str line = str_cut(&headers, '\n'), value = line;
		Str name = str_trim(str_cut(&value, ':'));
		if (out->n)
			buf_addc(out, '\n');
		buf_add(out, str_upto(line, line.n - value.n));
		if (cookies &&
		    (str_case_eq(name, S("Set-Cookie")) || str_case_eq(name, S("Set-Cookie2"))))
			add_masked_cookie(out, value);
		else if (echoes_credentials(name, value) ||
			 (cookies && name_ends(name, S("Cookie"))))
			buf_add(out, S(" ***"));
		else if (name_ends(name, S("Location")) || str_case_eq(name, S("Refresh")) ||
			 str_case_eq(name, S("Link")))
			add_masked_urls(out, value);
		else
			buf_add(out, value);
	}
	return buf_str(out);
}

bool header_is_value(Str text)
{
	for (size_t i = 0; i < text.n; i++)
		if (((unsigned char)text.p[i] < ' ' && text.p[i] != '\t') || text.p[i] == '\x7F')
			return false;
	return true;
}
