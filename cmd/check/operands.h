/* Sorts the files, folders or URLs of swim-check's command line into sites. */
#ifndef SWIM_CHECK_OPERANDS_H
#define SWIM_CHECK_OPERANDS_H

#include "check/site.h"

typedef struct {
	ARRAY(Site *) sites; /* those of HTML come first */
	int64_t unreadable;  /* folders that could not be listed */
} Operands;

/* Says what it has passed over. Dies if there is nothing to check. The caller frees each site. */
Operands operands_read(const Options *options);
/* The length of the start of an absolute path that is the nearest folder with .git; or 0. */
size_t git_top_length(const char *path);

#endif
