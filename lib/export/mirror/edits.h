/* Changes to a document's text, which are made in its own bytes so that all else stays as it is. */
#ifndef SWIM_EDITS_H
#define SWIM_EDITS_H

#include "base/buf.h"

typedef struct {
	Str old;              /* a piece of the text; an empty one is a place to insert at */
	size_t start, length; /* of what replaces it, in `texts` */
} Edit;

/* Empty when zeroed. */
typedef struct {
	ARRAY(Edit) list;
	Buf texts;
} Edits;

/* `replacement` must be ASCII. Of edits that overlap, the one that starts first is made. */
void edits_add(Edits *edits, Str old, Str replacement);
/*
 * Appends `bytes` with the edits made, and forgets them. `text` is those bytes themselves, or their
 * decoding from an encoding that spells punctuation as ASCII does and uses it for nothing else.
 */
void edits_apply(Edits *edits, Str text, Str bytes, Buf *out);
void edits_free(Edits *edits);

#endif
