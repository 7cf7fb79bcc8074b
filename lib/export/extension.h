/* On a disk, a browser knows a file's type only by its extension. */
#ifndef SWIM_EXTENSION_H
#define SWIM_EXTENSION_H

#include "base/str.h"

/* The extension, with its dot, that `name` must gain to pass for that type; empty if none. */
Str extension_needed(Str name, Str type);
/* The media type that a static host would give a file of that name. */
Str extension_type(Str name);

#endif
