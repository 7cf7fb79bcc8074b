/* Text as a pointer and a length. A Str owns nothing, may hold any bytes and needs no NUL. */
#ifndef SWIM_STR_H
#define SWIM_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	const char *p;
	size_t n;
} Str;

#define S(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s". */
#define FMT(s) (int)(s).n, (s).n ? (s).p : ""

static inline Str str_of(const char *text)
{
	return (Str){text, text ? strlen(text) : 0};
}

/* What follows the first `count` bytes, which must be there. */
static inline Str str_from(Str s, size_t count)
{
	return count ? (Str){s.p + count, s.n - count} : s;
}

/* At most the first `count` bytes. */
static inline Str str_upto(Str s, size_t count)
{
	return (Str){s.p, count < s.n ? count : s.n};
}

static inline bool str_eq(Str a, Str b)
{
	return a.n == b.n && (!a.n || memcmp(a.p, b.p, a.n) == 0);
}

static inline bool str_starts(Str s, Str prefix)
{
	return str_eq(str_upto(s, prefix.n), prefix);
}

static inline bool str_ends(Str s, Str suffix)
{
	return s.n >= suffix.n && str_eq(str_from(s, s.n - suffix.n), suffix);
}

/* The index of the first `c`, or s.n. */
static inline size_t str_find(Str s, char c)
{
	const char *at = s.n ? memchr(s.p, c, s.n) : NULL;
	return at ? (size_t)(at - s.p) : s.n;
}

/* Returns what precedes the first `separator` (or all), and moves `rest` past it. */
static inline Str str_cut(Str *rest, char separator)
{
	Str head = str_upto(*rest, str_find(*rest, separator));
	*rest = str_from(*rest, head.n + (head.n < rest->n));
	return head;
}

static inline char ascii_lower(char c)
{
	return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool ascii_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool ascii_letter(char c)
{
	return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/* The WHATWG's ASCII white space. */
static inline bool ascii_space(char c)
{
	return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
}

/* A hexadecimal digit's value, or -1. */
static inline int hex_digit(char c)
{
	c = ascii_lower(c);
	return ascii_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* The byte that the first two characters spell in hexadecimal, or -1. */
static inline int hex_byte(Str s)
{
	if (s.n < 2 || hex_digit(s.p[0]) < 0 || hex_digit(s.p[1]) < 0)
		return -1;
	return hex_digit(s.p[0]) * 16 + hex_digit(s.p[1]);
}

/* Equality that ignores ASCII case. */
bool str_case_eq(Str a, Str b);
bool str_case_starts(Str s, Str prefix);
bool str_contains(Str s, Str part);
/* Whether `word` is one of a list's members. */
bool str_listed(Str list, char separator, Str word);
Str str_trim(Str s);

/* Parses all of `s` as a decimal integer of at most 18 digits, with an optional sign. */
bool str_to_int(Str s, int64_t *value);
/* Parses all of `s` as digits with an optional fraction. */
bool str_to_number(Str s, double *value);

/* A copy that ends in a NUL. The caller frees it. */
char *str_dup(Str s) __attribute__((returns_nonnull));
/* The XXH3 hash. The database stores these hashes, so the function must not change. */
uint64_t str_hash(Str s);

#endif
