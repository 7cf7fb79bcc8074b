/* Reading a number as shops and people print it. Where it could be misread, there is none. */
#ifndef SWIM_NUMBER_H
#define SWIM_NUMBER_H

#include "base/buf.h"

/* In the text, these stand between digits that only markup parts: a sup, or any other element. */
enum { RAISED_DIGITS = '\1', PARTED_DIGITS = '\2' };

typedef enum { NUMBER_READ, NUMBER_NONE, NUMBER_UNCLEAR } NumberResult;

/* The decimal mark of a language such as de-CH: a point, a comma, or 0 if it is not known. */
char decimal_mark_of(Str language);
bool number_is_in(Str text);
/* Appends the first number in the text, as JSON. `decimal_mark` decides for one such as 1.299. */
NumberResult number_read(Buf *out, Str text, char decimal_mark);

#endif
