#include "http/headers.h"

#include "record/record.h"

#include <curl/curl.h>

void headers_add(Buf *headers, Str line)
{
	if (headers->n)
		buf_addc(headers,
			 str_starts(line, S(" ")) || str_starts(line, S("\t")) ? ' ' : '\n');
	buf_add(headers, str_trim(line));
}

Str headers_get(Str headers, Str name)
{
	Str value;
	return headers_next(&headers, name, &value) ? value : S("");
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

Millis header_date(Str text)
{
	char *copy = str_dup(text);
	Millis date = curl_getdate(copy, NULL) * SECOND;
	free(copy);
	return date;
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

Str headers_mask_cookies(Str headers, Buf *out)
{
	out->n = 0;
	while (headers.n) {
		Str line = str_cut(&headers, '\n'), value = line, name = str_cut(&value, ':');
		if (out->n)
			buf_addc(out, '\n');
		if (!str_case_eq(str_trim(name), S("Set-Cookie")) &&
		    !str_case_eq(str_trim(name), S("Set-Cookie2"))) {
			buf_add(out, line);
			continue;
		}
		/* A pair with no = is all value (RFC 6265bis, 5.6). */
		Str pair = str_upto(value, str_find(value, ';'));
		size_t equals = str_find(pair, '=');
		buf_add(out, name);
		buf_addc(out, ':');
		buf_add(out, equals < pair.n ? str_upto(pair, equals + 1) : S(" "));
		buf_add(out, S("***"));
		buf_add(out, str_from(value, pair.n));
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
