/*
 * The URLs that Markdown's links and images lead to. A long base, or a link around many blocks,
 * repeats its URL each time, so a page has an allowance for them. Past it, links are only text.
 */
#ifndef SWIM_DESTINATION_H
#define SWIM_DESTINATION_H

#include "url/url.h"

/* Set the first two, as for url_parse, and zero the rest. With no base, URLs may stay relative. */
typedef struct {
	const Url *base;
	Str charset;
	ARRAY(char *) made;
	size_t spent;
	Url resolved;
} Destinations;

/* Valid until destinations_free. Empty if the value is a script, data or invalid. */
Str destination_of(Destinations *destinations, Str value);
/* Charges for writing a URL once more. Returns it, or nothing if the allowance is spent. */
Str destination_use(Destinations *destinations, Str url);
void destinations_free(Destinations *destinations);

#endif
