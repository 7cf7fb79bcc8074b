/* The tokens of style sheets and selectors. Each function moves `rest` past what it takes. */
#ifndef SWIM_CSS_H
#define SWIM_CSS_H

#include "base/buf.h"

/* Replaces `out` with the name that starts `rest`, unescaped, and returns it. It may be empty. */
Str css_name(Str *rest, Buf *out);
/* Likewise for the string that starts it. False if a newline breaks the string. */
bool css_string(Str *rest, Buf *out);
void css_skip_spaces(Str *rest);
/* Appends one byte or one escape to `out`. An escaped newline stands for nothing. */
void css_take_character(Str *rest, Buf *out);
bool css_in_name(char c);

static inline bool css_at_string(Str rest)
{
	return rest.n && (rest.p[0] == '"' || rest.p[0] == '\'');
}

#endif
