/* Which faults a link check lets pass: --exclude, --exclude-from and --accept-status. */
#ifndef SWIM_ALLOWANCES_H
#define SWIM_ALLOWANCES_H

#include "base/options.h"
#include "base/pattern.h"

typedef struct {
	Pattern pattern;
	char *text;
} Exclusion;

typedef struct {
	ARRAY(Exclusion) exclusions;
	Str statuses;
	Str hidden[2]; /* starts of URLs that the user neither sees nor matches; the longer first */
} Allowances;

/* Fails, naming the file and line, if a pattern is bad. Either way, the caller frees them. */
bool allowances_read(Allowances *allowances, const Options *options);
void allowances_free(Allowances *allowances);

/* Whether a pattern matches the URL, either as it is or with its escapes decoded. */
bool allowances_exclude(Allowances *allowances, Str url);
/* Whether a link's cause is a status that is accepted. */
bool allowances_accept(const Allowances *allowances, const char *cause);

/* The URL as the user sees it. */
static inline Str allowances_show(const Allowances *allowances, Str url)
{
	for (size_t i = 0; i < COUNT(allowances->hidden); i++) {
		Str start = allowances->hidden[i];
		if (start.n && str_starts(url, start) && str_starts(str_from(url, start.n), S("/")))
			return str_from(url, start.n);
	}
	return url;
}

#endif
