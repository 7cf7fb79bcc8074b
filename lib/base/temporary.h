/* Temporary files and folders, in TMPDIR or else in /tmp. */
#ifndef SWIM_TEMPORARY_H
#define SWIM_TEMPORARY_H

#include "base/str.h"

/*
 * Opens a file that holds `content`, to be read from its start. It has no name, so a kill leaves
 * nothing behind. Returns -1 on failure.
 */
int temporary_file(Str content);
/* Likewise, but in memory. It is for what this process holds in memory anyway. */
int temporary_memory(Str content);

typedef struct {
	char *path;
	int lock; /* held while the folder is in use */
} TemporaryFolder;

/* Makes PREFIX.XXXXXX, after removing those of that prefix that killed programs have left. */
bool temporary_folder_create(TemporaryFolder *folder, const char *prefix);
/* Removes it with all that it holds. It may be zeroed. */
void temporary_folder_remove(TemporaryFolder *folder);

#endif
