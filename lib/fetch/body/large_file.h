/*
 * Finishing a large file: hashing it, syncing it and giving it its name. That can take minutes, so
 * a thread does it while the other transfers go on.
 */
#ifndef SWIM_LARGE_FILE_H
#define SWIM_LARGE_FILE_H

#include "fetch/body/partial_file.h"

#include <pthread.h>

/* Zeroed before large_file_finish. The owner ends with large_file_free. */
typedef struct {
	PartialFile *partial;
	bool running;
	pthread_t thread;
	/* Once it is done: the path and hash, or else why there are none. */
	Buf path, sha256;
	char *failure;
} LargeFile;

/* Nothing else may use `partial` until it is done. */
void large_file_finish(LargeFile *file, PartialFile *partial);
/* Does not block. */
bool large_file_is_done(LargeFile *file);
void large_file_free(LargeFile *file);

#endif
