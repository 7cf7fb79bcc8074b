/* Checks the names of handlers, each of which is a group of rules or an executable. */
#ifndef SWIM_HANDLER_H
#define SWIM_HANDLER_H

#include "base/options.h"

/* A handler's name is one plain file name, so that it cannot lead out of the folder. */
bool handler_name_check(Str name);

/* Whether the options give any handler: by --on, or by a folder that exists. */
bool handlers_exist(const Options *options);
/* Fails if a use of `option`, such as --to, names a handler that has no rules and no file. */
bool handlers_check(const Options *options, OptionId option);

#endif
