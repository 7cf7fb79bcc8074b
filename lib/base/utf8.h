/* UTF-8, by table 3-7 of the Unicode Standard. */
#ifndef SWIM_UTF8_H
#define SWIM_UTF8_H

#include "base/buf.h"

#define UTF8_BOM S("\xEF\xBB\xBF")
enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Reads the character that starts `text`. Returns its length, or 0 if it is not well formed. */
size_t utf8_decode(Str text, uint32_t *character);
void utf8_add(Buf *out, uint32_t character);
bool utf8_valid(Str text);

/* Whether a terminal or a reader of lines would act on the character rather than show it. */
static inline bool is_control(uint32_t c)
{
	return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029;
}

/* Whether it would change the order in which the text after it is shown (UAX #9, section 2). */
static inline bool sets_direction(uint32_t c)
{
	return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/*
 * Appends text for a terminal. Bad bytes and controls become \xHH; tabs and line ends stay.
 * What sets a direction is spelled too, unless `keeps_direction`.
 */
void utf8_add_printable(Buf *out, Str text, bool keeps_direction);

#endif
