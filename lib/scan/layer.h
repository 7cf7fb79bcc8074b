/*
 * An attribute's decoded value, which can tell where each piece of it stands in the document.
 * Layers nest: a style attribute may be in a document that is itself the value of a srcdoc.
 */
#ifndef SWIM_LAYER_H
#define SWIM_LAYER_H

#include "base/buf.h"

/* Each srcdoc within another is decoded anew, which must not multiply the work. */
enum { SRCDOC_DEPTH = 4 };

/* Offsets that match, just after something that decoding has changed. */
typedef struct {
	size_t in_text, in_source;
} Shift;

/* Zero it, then set `outer`. It can be used for one value after another; layer_free releases it. */
typedef struct Layer {
	const struct Layer *outer; /* whose text holds `source`; NULL for the document itself */
	Str source, text;
	Buf decoded;
	ARRAY(Shift) shifts;
} Layer;

/* Sets `source` and `text`, and returns the text. layer_source works only if `traced`. */
Str layer_decode(Layer *layer, Str source, bool traced);
/* The piece of the document that became `piece` of the layer's text. The layer may be NULL. */
Str layer_source(const Layer *layer, Str piece);
/* How many times that piece has been decoded. */
size_t layer_depth(const Layer *layer);
void layer_free(Layer *layer);

#endif
