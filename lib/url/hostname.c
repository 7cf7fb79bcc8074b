#include "url/hostname.h"

#include "base/error.h"
#include "url/percent.h"

#include <arpa/inet.h>
#include <idn2.h>

/* Far more than the 253 bytes that DNS allows, and a bound on the work of IDNA. */
enum { IDN_LIMIT = 4096 };

static bool add_ipv6(Buf *out, Str input)
{
	char text[INET6_ADDRSTRLEN] = "";
	uint16_t pieces[8];
	if (input.n - 1 <= sizeof text && str_ends(input, S("]")) &&
	    str_find(input, '\0') == input.n)
		memcpy(text, input.p + 1, input.n - 2);
	if (inet_pton(AF_INET6, text, pieces) != 1)
		return fail("the host is not a valid IPv6 address");

	/* inet_ntop(3) would write some addresses with dots, which section 3.6 never does. */
	int gap = -1, longest = 1;
	for (int i = 0, zeros = 0; i < 8; i++) {
		zeros = pieces[i] ? 0 : zeros + 1;
		if (zeros > longest) {
			longest = zeros;
			gap = i + 1 - zeros;
		}
	}
	buf_addc(out, '[');
	for (int i = 0; i < 8; i += i == gap ? longest : 1) {
		if (i == gap)
			buf_add(out, i ? S(":") : S("::"));
		else
			buf_printf(out, "%x%s", ntohs(pieces[i]), i < 7 ? ":" : "");
	}
	buf_addc(out, ']');
	return true;
}

/* A decimal, octal or hexadecimal part of an IPv4 address, or -1. Stops growing past 32 bits. */
static int64_t ipv4_number(Str part)
{
	int radix = str_starts(part, S("0x")) ? 16 : str_starts(part, S("0")) ? 8 : 10;
	int64_t value = part.n ? 0 : -1;
	for (size_t i = radix == 16 ? 2 : 0; i < part.n; i++) {
		int digit = hex_digit(part.p[i]);
		if (digit < 0 || digit >= radix)
			return -1;
		value = MIN(value * radix + digit, (int64_t)1 << 32);
	}
	return value;
}

static bool ends_in_number(Str name)
{
	size_t start = name.n;
	bool digits = true;
	while (start && name.p[start - 1] != '.')
		digits &= ascii_digit(name.p[--start]);
	Str last = str_from(name, start);
	return last.n && ascii_digit(last.p[0]) && (digits || ipv4_number(last) >= 0);
}

/* The address, or -1. The last part fills all the bytes that the others leave. */
static int64_t ipv4_address(Str name)
{
	int64_t address = 0;
	for (int bits = 32; bits; bits -= 8) {
		size_t length = 0;
		while (length < name.n && name.p[length] != '.')
			length++;
		int64_t number = ipv4_number(str_upto(name, length));
		if (number < 0 || number >> (length == name.n ? bits : 8))
			return -1;
		if (length == name.n)
			return address | number;
		address |= number << (bits - 8);
		name = str_from(name, length + 1);
	}
	return -1;
}

static void add_ipv4(Buf *out, int64_t address)
{
	char *at = buf_room(out, sizeof "255.255.255.255");
	for (int shift = 24; shift >= 0; shift -= 8) {
		unsigned byte = address >> shift & 0xFF;
		if (byte >= 100)
			*at++ = (char)('0' + byte / 100);
		if (byte >= 10)
			*at++ = (char)('0' + byte / 10 % 10);
		*at++ = (char)('0' + byte % 10);
		*at++ = '.';
	}
	out->n = (size_t)(at - 1 - out->p);
}

/* Whether the name has a character that transitional processing would change: UTS 46 table 1. */
static bool has_deviation(Str name)
{
	return str_contains(name, S("\u00DF")) || str_contains(name, S("\u03C2")) ||
	       str_contains(name, S("\u200C")) || str_contains(name, S("\u200D"));
}

/* Replaces the end of `out` with its form under UTS 46, unless it is ASCII already. */
static bool to_ascii(Buf *out, size_t start)
{
	Str name = str_from(buf_str(out), start);
	size_t ascii = 0;
	while (ascii < name.n && !(name.p[ascii] & 0x80))
		ascii++;
	if (ascii == name.n || str_find(name, '\0') < name.n)
		return true;
	if (name.n > IDN_LIMIT)
		return fail("the host name is too long");

	bool deviates = has_deviation(name);
	uint8_t *result, *text = (uint8_t *)buf_cstr(out) + start;
	int code = idn2_lookup_u8(text, &result, IDN2_NONTRANSITIONAL);
	/* UTS 46 allows symbols, such as emoji, but libidn2 does so only in transitional mode. */
	if (code == IDN2_DISALLOWED && !deviates)
		code = idn2_lookup_u8(text, &result, IDN2_TRANSITIONAL);
	if (code != IDN2_OK)
		return fail("the host name is not valid: %s", idn2_strerror(code));
	out->n = start;
	buf_add(out, str_of((char *)result));
	idn2_free(result);
	return true;
}

static bool add_domain(Buf *out, Str input)
{
	size_t start = out->n;
	if (percent_span(input, IN_HOST) == input.n) {
		buf_add(out, input);
	} else {
		percent_decode(out, input);
		if (!to_ascii(out, start))
			return false;
		if (start + percent_span(str_from(buf_str(out), start), IN_HOST) < out->n)
			return fail("the host name has a character that none may have");
	}
	for (char *at = out->p + start, *end = out->p + out->n; at < end; at++)
		*at = ascii_lower(*at);
	return out->n > start || fail("there is no host");
}

bool host_parse(Buf *out, Str input)
{
	if (str_starts(input, S("[")))
		return add_ipv6(out, input);
	size_t start = out->n;
	if (!add_domain(out, input))
		return false;

	Str name = str_from(buf_str(out), start);
	name.n -= str_ends(name, S("."));
	if (!ends_in_number(name))
		return true;
	int64_t address = ipv4_address(name);
	if (address < 0)
		return fail("the host ends in a number, but is not a valid IPv4 address");
	out->n = start;
	add_ipv4(out, address);
	return true;
}
