#include "record/meta.h"

#include <math.h>

bool meta_next(Str *meta, const char *key, Str *encoded)
{
	Str wanted = str_of(key);
	while (meta->n) {
		Str pair = str_cut(meta, '&');
		if (str_starts(pair, wanted) && (pair.n == wanted.n || pair.p[wanted.n] == '=')) {
			*encoded = str_from(pair, MIN(pair.n, wanted.n + 1));
			return true;
		}
	}
	return false;
}

Str meta_decode(Str encoded, Buf *out)
{
	out->n = 0;
	for (size_t i = 0; i < encoded.n; i++) {
		char c = encoded.p[i];
		int byte = c == '%' ? hex_byte(str_from(encoded, i + 1)) : -1;
		buf_addc(out, (char)(byte >= 0 ? byte : c == '+' ? ' ' : c));
		i += byte >= 0 ? 2 : 0;
	}
	return buf_str(out);
}

static Str last(Str meta, const char *key)
{
	Str value = {0};
	while (meta_next(&meta, key, &value))
		continue;
	return value;
}

bool meta_has(Str meta, const char *key)
{
	Str value;
	return meta_next(&meta, key, &value);
}

bool meta_is(Str meta, const char *key, const char *word)
{
	return str_eq(last(meta, key), str_of(word));
}

Str meta_text(Str meta, const char *key, Buf *scratch)
{
	return meta_decode(last(meta, key), scratch);
}

int64_t meta_int(Str meta, const char *key, int64_t fallback)
{
	str_to_int(last(meta, key), &fallback);
	return fallback;
}

double meta_number(Str meta, const char *key, double fallback)
{
	str_to_number(last(meta, key), &fallback);
	return fallback;
}

Millis meta_time(Str meta, const char *key, Millis fallback)
{
	double seconds;
	return str_to_number(last(meta, key), &seconds) ? llround(seconds * SECOND) : fallback;
}

static void separate(Buf *meta)
{
	if (meta->n)
		buf_addc(meta, '&');
}

void meta_add(Buf *meta, const char *key, Str value)
{
	separate(meta);
	buf_add(meta, str_of(key));
	buf_addc(meta, '=');
	for (size_t i = 0; i < value.n; i++) {
		char c = value.p[i];
		if (ascii_letter(c) || ascii_digit(c) || (c && strchr("-._~/:,", c)))
			buf_addc(meta, c);
		else
			buf_add_hex(meta, S("%"), c);
	}
}

void meta_add_int(Buf *meta, const char *key, int64_t value)
{
	meta_add(meta, key, S(""));
	buf_add_int(meta, value);
}

void meta_add_time(Buf *meta, const char *key, Millis value)
{
	value = MAX(value, 0);
	meta_add_int(meta, key, value / SECOND);
	if (value % SECOND)
		buf_addc(meta, '.');
	for (Millis rest = value % SECOND, unit = 100; rest; rest %= unit, unit /= 10)
		buf_addc(meta, (char)('0' + rest / unit));
}

void meta_copy(Buf *meta, Str from)
{
	while (from.n) {
		Str pair = str_cut(&from, '&');
		if (pair.n && pair.p[0] != '=') {
			separate(meta);
			buf_add(meta, pair);
		}
	}
}

bool meta_lists(Str meta, const char *key, const char *word)
{
	Buf scratch = {0};
	bool found = false;
	for (Str encoded; !found && meta_next(&meta, key, &encoded);)
		found = str_eq(meta_decode(encoded, &scratch), str_of(word));
	buf_free(&scratch);
	return found;
}
