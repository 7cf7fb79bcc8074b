/* The folder in TMPDIR that holds all that the browser writes. */
#ifndef SWIM_PROFILE_H
#define SWIM_PROFILE_H

#include <stdbool.h>

typedef struct {
	char *path;
	int lock; /* held while the folder is in use */
} Profile;

/* Makes a new folder, after removing those that killed programs have left. */
bool profile_create(Profile *profile);
void profile_remove(Profile *profile);

#endif
