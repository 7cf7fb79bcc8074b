/* Character references: decoding HTML's source text, and escaping text for it. */
#ifndef SWIM_REFERENCE_H
#define SWIM_REFERENCE_H

#include "base/buf.h"

/* Where text stands decides whether it has character references, and what a NUL becomes. */
typedef enum { IN_DATA, IN_RCDATA, IN_ATTRIBUTE, IN_RAW_TEXT } Place;

/*
 * Reads the reference that starts `text`, at its ampersand, as one or two characters (the second
 * may be 0). Returns its length, or 0 if the ampersand stands for itself.
 */
size_t reference_read(Str text, Place place, uint32_t characters[2]);

/* Appends `source` as valid UTF-8, with its references decoded and its newlines normalised. */
void html_decode(Buf *out, Str source, Place place);
/* An attribute's value: in `scratch` if it needed decoding, else `source` itself. */
Str html_value(Str source, Buf *scratch);

/*
 * Appends `text` with references for &, <, > and the no-break space (HTML Standard, 13.3), and for
 * the quotation marks in `quotes`: "" in an element, and "\"" or "\"'" in an attribute's value.
 */
void html_escape(Buf *out, Str text, const char *quotes);

#endif
