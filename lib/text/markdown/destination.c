#include "text/markdown/destination.h"

enum { ALLOWANCE = 64 << 20 };

static bool stays_as_written(const Destinations *destinations, Str value)
{
	Str scheme = url_scheme_of(value);
	return str_case_eq(scheme, S("mailto")) || str_case_eq(scheme, S("tel")) ||
	       str_case_eq(scheme, S("ftp")) ||
	       (!destinations->base && str_find(value, ':') >= str_find(value, '/'));
}

Str destination_of(Destinations *destinations, Str value)
{
	if (!value.n || value.n > URL_LIMIT || destinations->spent > ALLOWANCE)
		return (Str){0};
	Buf url = {0};
	if (url_parse(&destinations->resolved, value, destinations->base, destinations->charset)) {
		buf_add(&url, url_text(&destinations->resolved));
		buf_add(&url, str_from(value, str_find(value, '#')));
		const Relinker *relinker = &destinations->relinker;
		Buf href = {0};
		if (relinker->relink && relinker->relink(relinker->context, buf_str(&url), &href))
			buf_set(&url, buf_str(&href));
		buf_free(&href);
	} else if (stays_as_written(destinations, value)) {
		buf_add(&url, value);
	}
	PUSH(destinations->made, url.p);
	return destination_use(destinations, (Str){url.p, url.n});
}

Str destination_use(Destinations *destinations, Str url)
{
	destinations->spent += url.n;
	return destinations->spent > ALLOWANCE ? (Str){0} : url;
}

void destinations_free(Destinations *destinations)
{
	for (size_t i = 0; i < destinations->made.n; i++)
		free(destinations->made.at[i]);
	free(destinations->made.at);
	url_free(&destinations->resolved);
}
