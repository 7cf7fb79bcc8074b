/* Makes a part of a URL into the name of a file or folder that is safe to have on a disk. */
#ifndef SWIM_FILE_NAME_H
#define SWIM_FILE_NAME_H

#include "base/buf.h"

typedef enum { FOR_LINUX, FOR_ANY_SYSTEM } NameRules;

/*
 * Appends `text` as one name. What the rules forbid, what would mislead a terminal and what would
 * configure a tool is spelled %HH. A name that is too long is cut, and marked.
 */
void file_name_add(Buf *out, Str text, NameRules rules);
/* Appends a name with a mark before its extension, as in a~1f3c9e2b.html. */
void file_name_add_marked(Buf *out, Str name, uint64_t mark);
/* Its extension with the dot; empty if it has none. */
Str file_name_extension(Str name);

/* Appends a key that is the same for any two names that macOS or Windows takes for one. */
void file_name_add_folded(Buf *out, Str name);

#endif
