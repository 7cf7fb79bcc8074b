/* A text file that an option names: a script, or a storage state. */
#ifndef SWIM_OPTION_FILE_H
#define SWIM_OPTION_FILE_H

#include "base/buf.h"

/* Appends the text, without a byte order mark. It must be UTF-8, and at most 32 MiB. */
bool option_file_read(Buf *out, const char *path);

#endif
