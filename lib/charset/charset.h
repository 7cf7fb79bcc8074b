/* The encodings of the WHATWG Encoding Standard, converted by iconv. */
#ifndef SWIM_CHARSET_H
#define SWIM_CHARSET_H

#include "base/buf.h"

/* The standard's name for a label, such as "windows-1252" for "latin1", or NULL. */
const char *charset_named(Str label);
/* Fails if this system's iconv cannot read the encoding. */
bool charset_available(const char *name);
/* Appends `bytes` as UTF-8, with U+FFFD for what is not valid. Returns whether all was valid. */
bool charset_decode(Buf *out, Str bytes, const char *name);

/* False for UTF-8, and for the encodings whose pages write their queries in UTF-8. */
bool charset_has_encoder(const char *name);
/* Appends UTF-8 `text` in the encoding, up to a character that it lacks. Returns what is left. */
Str charset_encode(Buf *out, Str text, const char *name);

#endif
