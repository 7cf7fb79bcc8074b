/* Media types, and lists of them as --type spells them, where a subtype may be an asterisk. */
#ifndef SWIM_MEDIA_TYPE_H
#define SWIM_MEDIA_TYPE_H

#include "base/options.h"

/* Whether a type, in lower case and without parameters, is HTML or XHTML. */
static inline bool media_type_is_html(Str type)
{
	return str_eq(type, S("text/html")) || str_eq(type, S("application/xhtml+xml"));
}

static inline bool media_type_is_script(Str type)
{
	return str_ends(type, S("javascript")) || str_ends(type, S("ecmascript"));
}

/* Checks each use of that option. */
bool media_types_check(const Options *options, OptionId id);
/* Whether any use of it lists that type. */
bool media_type_listed(const Options *options, OptionId id, Str type);

#endif
