/* The commands of --convert, which give the text of types that swim cannot read. */
#ifndef SWIM_CONVERTER_H
#define SWIM_CONVERTER_H

#include "base/options.h"
#include "text/text.h"

/* Checks each use of --convert. */
bool converters_check(const Options *options);
/* The command for a media type, or NULL. One named for it wins over one for a wildcard. */
const char *converter_for(const Options *options, Str type, bool allow_wildcard);
/* Runs it on the page's body, as -x does, and replaces `out` with what it prints. */
bool converter_run(const char *command, const TextSource *source, Millis time_limit, Buf *out);

#endif
