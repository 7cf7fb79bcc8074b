/* META, a percent-encoded query string. What these functions write needs no further escaping. */
#ifndef SWIM_META_H
#define SWIM_META_H

#include "base/clock.h"

/* Takes the next value of `key`, still encoded, and moves `meta` past it. */
bool meta_next(Str *meta, const char *key, Str *encoded);
/* Replaces the contents of `out` with a decoded value, and returns them. */
Str meta_decode(Str encoded, Buf *out);

/* Whether any value of `key` is that word. */
bool meta_lists(Str meta, const char *key, const char *word);

/* Where a key is repeated, these read its last value. */
bool meta_has(Str meta, const char *key);
bool meta_is(Str meta, const char *key, const char *word);
/* The value, decoded in `scratch`; empty if there is none. */
Str meta_text(Str meta, const char *key, Buf *scratch);
int64_t meta_int(Str meta, const char *key, int64_t fallback);
double meta_number(Str meta, const char *key, double fallback);
/* Times and durations are written as seconds, with a fraction where they have one. */
Millis meta_time(Str meta, const char *key, Millis fallback);

/* These append a pair to `meta`, which holds nothing else. */
void meta_add(Buf *meta, const char *key, Str value);
void meta_add_int(Buf *meta, const char *key, int64_t value);
void meta_add_time(Buf *meta, const char *key, Millis value);
/* Appends all the pairs of `from`. keys.h has the functions that choose among them. */
void meta_copy(Buf *meta, Str from);

#endif
