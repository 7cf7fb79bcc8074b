#include "extract/rules/number.h"

#include "base/utf8.h"

#include <unictype.h>

/* A longer run of digits is no quantity, and most readers of JSON could not hold it. */
enum { MOST_DIGITS = 60, GROUP = 3 };

static bool is_listed(const char *words, Str word)
{
	for (Str rest = str_of(words); rest.n;)
		if (str_case_eq(str_cut(&rest, ' '), word))
			return true;
	return false;
}

char decimal_mark_of(Str language)
{
	language = str_trim(language);
	Str name = str_upto(language, MIN(str_find(language, '-'), str_find(language, '_')));
	Str region = str_from(language, MIN(name.n + 1, language.n));
	if ((is_listed("de it", name) && is_listed("CH LI", region)) ||
	    (is_listed("es", name) && is_listed("419 DO GT HN MX NI PA PE PR SV US", region)))
		return '.';
	/* Both marks are common in these. */
	if ((is_listed("en", name) && is_listed("ZA", region)) ||
	    (is_listed("fr", name) && is_listed("CH", region)))
		return 0;
	if (is_listed(
		    "en ja zh ko th he hi bn ta te mr gu kn ml pa ur ms tl fil sw ga cy mt km my ne si",
		    name))
		return '.';
	return is_listed(
		       "af az be bg bs ca cs da de el es et eu fi fo fr gl hr hu hy id is it ka kk ky lb lt lv "
		       "mk nb nl nn no pl pt ro ru sk sl sq sr sv tr uk uz vi",
		       name)
		       ? ','
		       : 0;
}

/* Takes the next visible character, or gives 0 at the end. Right-to-left prices have many others.
 */
static uint32_t take(Str *text)
{
	uint32_t c = 0;
	size_t length;
	do {
		length = utf8_decode(*text, &c);
		*text = str_from(*text, MIN(MAX(length, 1), text->n));
	} while (length && uc_is_general_category(c, UC_FORMAT));
	return length ? c : 0;
}

static uint32_t peek(Str text)
{
	return take(&text);
}

static bool is_digit(uint32_t c)
{
	return uc_decimal_value(c) >= 0;
}

static bool is_currency(uint32_t c)
{
	return uc_is_general_category(c, UC_CURRENCY_SYMBOL);
}

static bool is_space(uint32_t c)
{
	return uc_is_general_category(c, UC_SPACE_SEPARATOR);
}

static bool is_minus(uint32_t c)
{
	return c == '-' || c == 0x2212 || c == 0x2013 || c == 0xFF0D;
}

static size_t count_digits(Str text)
{
	size_t count = 0;
	while (is_digit(take(&text)))
		count++;
	return count;
}

/* What comes just before the first digit. */
typedef struct {
	bool negative;
	uint32_t currency;
	bool fraction; /* a decimal mark, as in $.99 */
} Prefix;

/* A dash is a minus only if it starts a word, and touches the digits or their currency. */
static Prefix skip_to_digit(Str *text)
{
	Prefix prefix = {0};
	for (uint32_t last = ' '; text->n && !is_digit(peek(*text));) {
		uint32_t c = take(text);
		bool in_word = uc_is_alnum(last) || last == '.' || is_minus(last);
		if (is_minus(c))
			prefix = (Prefix){.negative = !in_word, .currency = prefix.currency};
		else if (is_currency(c))
			prefix.currency = c == '$' && last == 'R' ? 'R' : c;
		else if ((c == '.' || c == ',') &&
			 (is_space(last) || is_currency(last) || is_minus(last)) &&
			 is_digit(peek(*text)))
			prefix.fraction = true;
		else if (is_space(c) && is_currency(last))
			continue;
		/* The letters of -R$5 and -US$5. */
		else if (!(prefix.negative && uc_is_upper(c) &&
			   str_contains(str_upto(*text, 2), S("$"))))
			prefix = (Prefix){0};
		last = c;
	}
	return prefix;
}

bool number_is_in(Str text)
{
	skip_to_digit(&text);
	return text.n;
}

/* Runs of digits, and the mark before each but the first. */
typedef struct {
	char digits[MOST_DIGITS];
	size_t length, runs;
	size_t run_length[MOST_DIGITS];
	char mark[MOST_DIGITS]; /* '.', ',', ' ' for what only ever groups, 'd' for what never does
				 */
} Digits;

/* The mark that `text` starts with, if it carries the number on; else 0. */
static char mark_at(Str text, const Digits *digits, const Prefix *prefix)
{
	uint32_t c = take(&text);
	size_t following = count_digits(text);
	char last = digits->mark[digits->runs - 1];
	if (!following)
		return 0;
	if (c == '.' || c == 0xFF0E)
		return '.';
	if (c == ',' || c == 0xFF0C)
		return ',';
	if (c == 0x66B || c == 0xB7)
		return 'd';
	if (c == '\'' || c == 0x2019 || c == 0x66C || is_space(c))
		return following == GROUP && digits->run_length[0] <= GROUP &&
				       (!last || last == ' ')
			       ? ' '
			       : 0;
	/* Cents, as in $19<sup>99</sup> and 19€99. */
	for (size_t i = 0; i < following; i++)
		take(&text);
	bool raised = c == RAISED_DIGITS && (prefix->currency || is_currency(peek(str_trim(text))));
	bool after_euro = c == 0x20AC && !prefix->currency && !is_currency(peek(str_trim(text))) &&
			  peek(text) != ',' && peek(text) != '.';
	return following == 2 && (raised || after_euro) ? 'd' : 0;
}

static bool take_digits(Str *text, Digits *digits, const Prefix *prefix)
{
	for (char mark = 0; !digits->runs || (mark = mark_at(*text, digits, prefix));) {
		if (mark)
			take(text);
		size_t count = count_digits(*text);
		if (digits->length + count >= MOST_DIGITS)
			return false;
		digits->mark[digits->runs] = mark;
		digits->run_length[digits->runs++] = count;
		while (count--)
			digits->digits[digits->length++] =
				(char)('0' + uc_decimal_value(take(text)));
	}
	return true;
}

/* Takes the digits that follow any spaces, dots and commas, and returns how many there are. */
static size_t take_next_run(Str *text)
{
	while (is_space(peek(*text)) || peek(*text) == '.' || peek(*text) == ',')
		take(text);
	size_t count = count_digits(*text);
	for (size_t i = 0; i < count; i++)
		take(text);
	return count;
}

/* Whether the digits after a space may be a part of the number, as in 3 1/2 and $19 .99. */
static bool is_split(Str text, const Prefix *prefix)
{
	size_t count = take_next_run(&text);
	if (count == 1 && take(&text) == '/')
		return is_digit(peek(text));
	if ((count != 2 && count != GROUP) || peek(text) == '%')
		return false;
	take_next_run(&text);
	return prefix->currency || is_currency(peek(str_trim(text)));
}

/* Whether what follows changes the number's value, as in 1½, 1e6, 2.5k and 3 million. */
static bool goes_on(Str text, const Prefix *prefix)
{
	Str rest = text;
	uint32_t c = take(&rest);
	if (c == RAISED_DIGITS || c == PARTED_DIGITS || uc_numeric_value(c).denominator ||
	    c == 0x4E07 || c == 0x842C || c == 0x5104 || c == 0x4EBF || c == 0x5343 || c == 0xB9CC)
		return true;
	if (c == 'e' || c == 'E') {
		rest = str_from(rest, str_starts(rest, S("+")) || str_starts(rest, S("-")));
		if (is_digit(peek(rest)))
			return true;
	}
	text = is_space(c) ? rest : text;
	if (uc_numeric_value(peek(text)).denominator > 1)
		return true;
	for (rest = text; uc_is_alpha(peek(rest));)
		take(&rest);
	Str word = str_upto(text, text.n - rest.n);
	return is_listed(
		       "thousand million millions billion billions trillion lakh lakhs crore cr bn mn tsd mio mrd "
		       "mln mld mil millionen milliarden millones milioni тыс млн млрд",
		       word) ||
	       ((!is_space(c) || is_currency(peek(rest))) && str_listed(S("k K M B"), ' ', word)) ||
	       (!is_space(c) && prefix->currency && str_eq(word, S("m")));
}

/* Whether the first `runs` are grouped in threes, or as in India: 12,34,567. */
static bool is_grouped(const Digits *digits, size_t runs)
{
	for (size_t i = 1; i < runs; i++) {
		size_t length = digits->run_length[i];
		if (digits->mark[i] != digits->mark[1] || digits->mark[i] == 'd' ||
		    (i == runs - 1 ? length != GROUP
				   : length != digits->run_length[1] ||
					     (length != GROUP &&
					      (length != 2 || digits->mark[i] != ','))))
			return false;
	}
	return runs == 1 || (digits->run_length[0] <= GROUP && digits->digits[0] != '0');
}

/* How many of the digits are a fraction, or -1 if that is not clear. `rest` follows them. */
static int fraction_length(const Digits *digits, const Prefix *prefix, Str rest, char decimal_mark)
{
	size_t runs = digits->runs;
	char last = digits->mark[runs - 1];
	if (prefix->fraction)
		return runs == 1 ? (int)digits->length : -1;
	bool whole = is_grouped(digits, runs);
	bool fractional = runs > 1 && last != ' ' && (runs == 2 || last != digits->mark[1]) &&
			  is_grouped(digits, runs - 1);
	if (whole && fractional) {
		uint32_t next = take(&rest);
		/* A dash for no cents, as in 1.299,- shows the decimal mark. */
		if ((next == '.' || next == ',') && is_minus(peek(rest)))
			decimal_mark = (char)next;
		/* These currencies are not written with a decimal comma after the sign. */
		bool sign = prefix->currency == '$' || prefix->currency == 0xA3 ||
			    prefix->currency == 0xA5 || prefix->currency == 0x20B9 ||
			    prefix->currency == 0xFFE5;
		if (!decimal_mark && sign && last == ',')
			decimal_mark = '.';
		if (!decimal_mark)
			return -1;
		fractional = last == decimal_mark;
	}
	return fractional ? (int)digits->run_length[runs - 1] : whole ? 0 : -1;
}

NumberResult number_read(Buf *out, Str text, char decimal_mark)
{
	Prefix prefix = skip_to_digit(&text);
	Digits digits = {0};
	if (!text.n)
		return NUMBER_NONE;
	if (!take_digits(&text, &digits, &prefix) || goes_on(text, &prefix))
		return NUMBER_UNCLEAR;
	int decimals = fraction_length(&digits, &prefix, text, decimal_mark);
	if (decimals < 0 || (!decimals && is_split(text, &prefix)))
		return NUMBER_UNCLEAR;

	Str all = {digits.digits, digits.length};
	Str whole = str_upto(all, all.n - (size_t)decimals), fraction = str_from(all, whole.n);
	while (str_starts(whole, S("0")))
		whole = str_from(whole, 1);
	while (str_ends(fraction, S("0")))
		fraction.n--;
	buf_printf(out, "%s%.*s%s%.*s", prefix.negative && (whole.n || fraction.n) ? "-" : "",
		   FMT(whole.n ? whole : S("0")), fraction.n ? "." : "", FMT(fraction));
	return NUMBER_READ;
}
