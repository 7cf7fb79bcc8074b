#include "login/input_value.h"

#include "base/pattern.h"

#include <math.h>
#include <time.h>

#define NUMBER "-?(\\d+(\\.\\d+)?|\\.\\d+)([eE][-+]?\\d+)?"
#define MONTH "(?!0+-)\\d{4,6}-(0[1-9]|1[0-2])"
#define TIME "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,3})?)?"

/* A value of one of these types is empty unless it matches (2.3.4.3 and 2.3.5). */
static const struct {
	const char *type, *pattern;
} formats[] = {
	{"number", NUMBER},
	{"date", MONTH "-\\d\\d"},
	{"datetime-local", MONTH "-\\d\\d[T ]" TIME},
	{"month", MONTH},
	{"week", "(?!0+-)\\d{4,6}-W(0[1-9]|[1-4]\\d|5[0-3])"},
	{"time", TIME},
};

static bool matches(const char *text, Str value)
{
	Pattern pattern;
	if (!value.n || !pattern_compile(&pattern, text, PCRE2_ANCHORED | PCRE2_ENDANCHORED))
		return false;
	bool found = pattern_find(&pattern, value, 0) == MATCH_FOUND;
	pattern_free(&pattern);
	return found;
}

/* For text that starts as a date does. */
static bool is_real_day(const char *text)
{
	char *rest;
	struct tm date = {.tm_year = (int)strtol(text, &rest, 10) - 1900};
	date.tm_mon = (int)strtol(rest + 1, &rest, 10) - 1;
	int day = date.tm_mday = (int)strtol(rest + 1, NULL, 10);
	timegm(&date);
	return date.tm_mday == day;
}

/* 2.3.5.5: a T after the date, and no zeros that can be left out of the seconds. */
static void normalize_time(Buf *text)
{
	size_t minutes = str_find(buf_str(text), ':');
	text->p[minutes - 3] = 'T';
	while (text->n > minutes + 6 && strchr("0.", text->p[text->n - 1]))
		text->n--;
	if (text->n == minutes + 6 && str_ends(buf_str(text), S(":00")))
		text->n -= 3;
}

static double number_in(const xmlNode *input, const char *name, double fallback)
{
	Str text = control_attribute(input, name);
	return matches(NUMBER, text) ? strtod(text.p, NULL) : fallback;
}

/* 4.10.5.1.13: the middle by default, within its ends, and on a step. */
static double range_value(const xmlNode *input)
{
	double least = number_in(input, "min", 0), most = MAX(number_in(input, "max", 100), least);
	double value = number_in(input, "value", (least + most) / 2),
	       step = number_in(input, "step", 1);
	double base = number_in(input, "min", number_in(input, "value", 0));
	value = MIN(MAX(value, least), most);
	if (str_case_eq(control_attribute(input, "step"), S("any")))
		return value;
	step = step > 0 ? step : 1;
	value = base + floor((value - base) / step + 0.5 + 1e-9) * step;
	return value > most ? value - step : value < least ? value + step : value;
}

Str input_value(const xmlNode *input, Buf *scratch)
{
	Str value = control_attribute(input, "value");
	if (control_is(input, S("email")) && control_attribute(input, "multiple").p) {
		for (const char *comma = ""; value.n; comma = ",") {
			Str address = str_trim(str_cut(&value, ','));
			buf_printf(scratch, "%s%.*s", comma, FMT(address));
		}
	} else if (control_is(input, S("email url"))) {
		return str_trim(value);
	} else if (control_is(input, S("range"))) {
		buf_printf(scratch, "%.15g", range_value(input));
	} else if (control_is(input, S("color"))) {
		value = matches("#[[:xdigit:]]{6}", value) ? value : S("#000000");
		for (size_t i = 0; i < value.n; i++)
			buf_addc(scratch, ascii_lower(value.p[i]));
	} else {
		for (size_t i = 0; i < COUNT(formats); i++)
			if (control_is(input, str_of(formats[i].type)) &&
			    !matches(formats[i].pattern, value))
				return S("");
		if (control_is(input, S("date datetime-local")) && !is_real_day(value.p))
			return S("");
		buf_add(scratch, value);
		if (control_is(input, S("datetime-local")))
			normalize_time(scratch);
	}
	return buf_str(scratch);
}
