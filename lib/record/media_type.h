/* Lists of media types as --type spells them, where a subtype may be an asterisk. */
#ifndef SWIM_MEDIA_TYPE_H
#define SWIM_MEDIA_TYPE_H

#include "base/options.h"

/* Checks each use of that option. */
bool media_types_check(const Options *options, OptionId id);
/* Whether any use of it lists that type. */
bool media_type_listed(const Options *options, OptionId id, Str type);

#endif
