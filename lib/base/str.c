#include "base/str.h"

#include "base/mem.h"

#include <xxhash.h>

bool str_case_eq(Str a, Str b)
{
	if (a.n != b.n)
		return false;
	for (size_t i = 0; i < a.n; i++)
		if (ascii_lower(a.p[i]) != ascii_lower(b.p[i]))
			return false;
	return true;
}

bool str_case_starts(Str s, Str prefix)
{
	return str_case_eq(str_upto(s, prefix.n), prefix);
}

bool str_contains(Str s, Str part)
{
	return !part.n || (s.n && memmem(s.p, s.n, part.p, part.n));
}

bool str_listed(Str list, char separator, Str word)
{
	while (list.n)
		if (str_eq(str_trim(str_cut(&list, separator)), word))
			return true;
	return false;
}

Str str_trim(Str s)
{
	while (s.n && ascii_space(s.p[0]))
		s = str_from(s, 1);
	while (s.n && ascii_space(s.p[s.n - 1]))
		s.n--;
	return s;
}

bool str_to_int(Str s, int64_t *value)
{
	bool negative = str_starts(s, S("-"));
	s = str_from(s, negative || str_starts(s, S("+")));
	if (!s.n || s.n > 18)
		return false;
	int64_t sum = 0;
	for (size_t i = 0; i < s.n; i++) {
		if (!ascii_digit(s.p[i]))
			return false;
		sum = sum * 10 + (s.p[i] - '0');
	}
	*value = negative ? -sum : sum;
	return true;
}

bool str_to_number(Str s, double *value)
{
	Str whole = str_cut(&s, '.');
	if (whole.n + s.n == 0 || whole.n > 15)
		return false;
	double sum = 0, scale = 1;
	for (size_t i = 0; i < whole.n + s.n; i++) {
		const char *digit = i < whole.n ? &whole.p[i] : &s.p[i - whole.n];
		if (!ascii_digit(*digit))
			return false;
		if (i < whole.n + 15) {
			sum = sum * 10 + (*digit - '0');
			scale *= i < whole.n ? 1 : 10;
		}
	}
	*value = sum / scale;
	return true;
}

char *str_dup(Str s)
{
	char *copy = mem_resize(NULL, s.n + 1);
	if (s.n)
		memcpy(copy, s.p, s.n);
	copy[s.n] = '\0';
	return copy;
}

uint64_t str_hash(Str s)
{
	return XXH3_64bits(s.p, s.n);
}
