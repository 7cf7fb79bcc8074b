#include "base/when.h"

#include "base/error.h"

#include <time.h>

enum { YEAR_1970 = 70 };

static bool read_age(Str text, Millis *age)
{
	static const struct {
		const char *names;
		Millis length;
	} units[] = {{"s second seconds", SECOND}, {"m min minute minutes", MINUTE},
		     {"h hour hours", HOUR},       {"d day days", DAY},
		     {"w week weeks", 7 * DAY},    {"mo month months", 30 * DAY},
		     {"y year years", 365 * DAY}};
	bool just_one = str_starts(text, S("last "));
	text = str_from(text, just_one ? S("last ").n : 0);
	if (str_ends(text, S(" ago")))
		text.n -= S(" ago").n;
	size_t digits = 0;
	while (digits < text.n && (ascii_digit(text.p[digits]) || text.p[digits] == '.'))
		digits++;
	double count = 1;
	for (size_t i = 0; i < COUNT(units); i++) {
		if (str_listed(str_of(units[i].names), ' ', str_trim(str_from(text, digits))) &&
		    (just_one ? !digits : str_to_number(str_upto(text, digits), &count))) {
			*age = (Millis)MIN(count * (double)units[i].length, (double)clock_now());
			return true;
		}
	}
	return false;
}

/*
 * Where the text goes on after a date in that form, or NULL. Only then is `day` set. It comes in as
 * today, since a form with no year means the last such day.
 */
static const char *read_day_as(const char *text, const char *form, struct tm *day)
{
	struct tm read = {.tm_year = day->tm_year};
	const char *rest = strptime(text, form, &read);
	if (!strchr(form, 'Y') && read.tm_yday > day->tm_yday)
		read.tm_year--;
	struct tm normal = read;
	timegm(&normal);
	if (!rest || read.tm_year < YEAR_1970 || normal.tm_mday != read.tm_mday)
		return NULL;
	*day = read;
	return rest;
}

/* Replaces today's date by the one that begins the text, if any, and moves past that. */
static bool read_day(const char **text, struct tm *day)
{
	static const char *const forms[] = {"%Y-%m-%d",  "%Y/%m/%d", "%d %b %Y", "%b %d %Y",
					    "%b %d, %Y", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y",
					    "%d-%m-%Y",  "%m-%d-%Y", "%Y%m%d",   "%a, %d %b %Y"};
	static const char *const yearless[] = {"%d %b", "%b %d"};
	const char *rest = strptime(*text, "today", day);
	if (!rest && (rest = strptime(*text, "yesterday", day)))
		day->tm_mday--;
	for (size_t i = 0; i < COUNT(forms); i++) {
		struct tm read = *day;
		const char *end = read_day_as(*text, forms[i], &read);
		if (end && rest && read.tm_mday != day->tm_mday)
			return fail("the day or the month may come first; write it as 2026-12-25");
		if (end) {
			*day = read;
			rest = end;
		}
	}
	for (size_t i = 0; i < COUNT(yearless) && !rest; i++)
		rest = read_day_as(*text, yearless[i], day);
	*text = rest ? rest : *text;
	return true;
}

/* Returns where the text goes on. */
static const char *read_time(const char *text, struct tm *day)
{
	static const char *const forms[] = {" %I:%M %p", " %I %p", " %T", " %R", "T%T", "T%R"};
	for (size_t i = 0; i < COUNT(forms); i++) {
		struct tm read = *day;
		read.tm_min = read.tm_sec = 0;
		const char *rest = strptime(text, forms[i], &read);
		if (rest) {
			*day = read;
			return *rest == '.' ? rest + 1 + strspn(rest + 1, "0123456789") : rest;
		}
	}
	day->tm_hour = 23;
	day->tm_min = day->tm_sec = 59;
	return text;
}

static bool read_moment(const char *text, Millis *when)
{
	time_t now = clock_now() / SECOND;
	struct tm parts, zone = {0};
	localtime_r(&now, &parts);
	const char *rest = text;
	if (!read_day(&rest, &parts))
		return false;
	rest = read_time(rest, &parts);
	bool local = !*rest;
	const char *end = str_listed(S("UTC GMT"), ' ', str_trim(str_of(rest))) || local
				  ? ""
				  : strptime(rest, "%z", &zone);
	if (rest == text || !end || *end)
		return fail("give a pass's number, a date such as 2026-12-25, a time such as "
			    "'2026-12-25 17:30', or an age such as 7d");
	parts.tm_isdst = -1;
	/* The whole of that second counts, since times are printed without their fraction. */
	*when = ((local ? mktime(&parts) : timegm(&parts) - zone.tm_gmtoff) + 1) * SECOND - 1;
	return true;
}

bool when_parse(Str text, Millis *when)
{
	Millis age = 0;
	if (str_eq(str_trim(text), S("now")) || read_age(str_trim(text), &age)) {
		*when = clock_now() - age;
		return true;
	}
	char *copy = str_dup(str_trim(text));
	bool ok = read_moment(copy, when);
	free(copy);
	return ok;
}
