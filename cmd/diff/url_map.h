/* --map: reading one URL prefix as another. */
#ifndef SWIM_URL_MAP_H
#define SWIM_URL_MAP_H

#include "base/options.h"

typedef struct {
	Buf from, to; /* without a last slash */
	bool used;    /* a URL of a run has begun with `from` */
} Prefixes;

typedef ARRAY(Prefixes) UrlMap;

/* Dies if --map is wrong. */
void url_map_start(UrlMap *map, const Options *options);
/* The URL as it is to be read. That may be in `scratch`. */
Str url_map_address(UrlMap *map, Str url, Buf *scratch);
/* Sets `out` to the URL under the other prefix of pair `i`. False if it has neither. */
bool url_map_twin(const UrlMap *map, size_t i, Str url, Buf *out);
/* Replaces the prefixes wherever they stand, also as JSON may spell them. */
void url_map_text(const UrlMap *map, Buf *text);
/* Says which prefixes no URL had, and frees the map. */
void url_map_finish(UrlMap *map);

#endif
