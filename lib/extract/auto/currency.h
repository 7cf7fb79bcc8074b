/* The signs and words by which prices name their currency. */
#ifndef SWIM_CURRENCY_H
#define SWIM_CURRENCY_H

#include "base/str.h"

/* The longest sign that starts the text, or that ends it, and is no part of a word; or none. */
Str currency_sign(Str text, bool at_end);
/*
 * The code of ISO 4217 that a sign or a code stands for, or an empty one. One such as $ may stand
 * for several: then `hint` decides, which is a code, or else the page's language, such as en-CA.
 */
Str currency_code(Str sign, Str hint, Str language);

#endif
