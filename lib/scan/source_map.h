/*
 * Decodes an attribute's value, and maps each piece of it back to its place in the document.
 * Maps nest: a style attribute may be in a document that is itself the value of a srcdoc.
 */
#ifndef SWIM_SOURCE_MAP_H
#define SWIM_SOURCE_MAP_H

#include "base/buf.h"

/* Each nested srcdoc is decoded again, so the depth is limited to bound the work. */
enum { SRCDOC_DEPTH = 4 };

/* Corresponding offsets in the text and the source, just after a character reference. */
typedef struct {
	size_t in_text, in_source;
} Shift;

/* Zero it, then set `outer`. It can be used for one value after another; source_map_free releases
 * it. */
typedef struct SourceMap {
	const struct SourceMap *outer; /* whose text holds `source`; NULL for the document itself */
	Str source, text;
	Buf decoded;
	ARRAY(Shift) shifts;
} SourceMap;

/* Sets `source` and `text`, and returns the text. source_map_find works only if `mapped`. */
Str source_map_decode(SourceMap *map, Str source, bool mapped);
/* The piece of the document that became `piece` of the map's text. The map may be NULL. */
Str source_map_find(const SourceMap *map, Str piece);
/* How many times that piece has been decoded. */
size_t source_map_depth(const SourceMap *map);
void source_map_free(SourceMap *map);

#endif
