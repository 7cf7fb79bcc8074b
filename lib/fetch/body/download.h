/*
 * A body as it arrives. All downloads share one allowance of memory, and one that would pass it
 * moves to a temporary file. Pausing it instead would not do: libcurl keeps what a paused transfer
 * has decoded, and its clock runs on.
 */
#ifndef SWIM_DOWNLOAD_H
#define SWIM_DOWNLOAD_H

#include "base/buf.h"

/* Set `held` and zero the rest. */
typedef struct {
	size_t *held; /* bytes that all downloads have in memory */
	size_t size;
	Buf memory;
	bool spilled;
	int fd;
	void *mapped;
} Download;

bool download_add(Download *download, Str bytes);
/* Makes an empty download that long, and returns its bytes to fill; NULL if memory is short. */
char *download_claim(Download *download, size_t size);
/* The whole body, good until download_clear. Call it once. */
bool download_read(Download *download, Str *body);
/* Empties it for the next body. The owner frees `memory` in the end. */
void download_clear(Download *download);

#endif
