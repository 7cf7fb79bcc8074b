/*
 * The URLs that Markdown's links and images lead to. A long base, or a link around many blocks,
 * repeats its URL each time, so a page has an allowance for them. Past it, links are only text.
 */
#ifndef SWIM_DESTINATION_H
#define SWIM_DESTINATION_H

#include "url/url.h"

/*
 * If `relink` is set, it is given the absolute URL of each link and image, with any #fragment. To
 * have another target written, it appends that to the empty `href` and returns true.
 *
 * If `anchor` is set, it is given each id of the page. For a heading's, `slug` is the anchor that
 * GitHub will give the heading. For any other it is empty, and true has an anchor written there.
 */
typedef struct {
	bool (*relink)(void *context, Str url, Buf *href);
	bool (*anchor)(void *context, Str id, Str slug);
	void *context;
} Relinker;

/* Set the first three and zero the rest. With no base, URLs may stay relative. */
typedef struct {
	const Url *base;
	Str charset; /* as for url_parse */
	Relinker relinker;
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
