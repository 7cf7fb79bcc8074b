/*
 * A page on a disk may not draw from another file with SVG's use element. So the parts that it
 * uses are copied into it, with what they refer to and under ids of their own.
 */
#ifndef SWIM_SPRITES_H
#define SWIM_SPRITES_H

#include "base/buf.h"
#include "base/map.h"
#include "url/url.h"

/* Set the first two and zero the rest. It serves page after page; sprites_free releases it. */
typedef struct {
	/* Replaces `text` with the SVG file stored for a URL, in UTF-8. False if there is none. */
	bool (*load)(void *context, const Url *url, Buf *text);
	void *context;
	Map sheets;    /* the files loaded so far, by URL */
	size_t cached; /* their bytes */
	uint64_t page; /* counts the pages */
	Buf copies;    /* for the present page */
} Sprites;

/* Copies the part with that id, and appends the fragment that names the copy. False if none has. */
bool sprites_copy(Sprites *sprites, const Url *url, Str id, Buf *href);
/* Ends a page. Appends an invisible svg element, in ASCII, with its copies if it has any. */
void sprites_end_page(Sprites *sprites, Buf *out);
void sprites_free(Sprites *sprites);

#endif
