/*
 * Holds a body as it arrives. All buffers share one allowance of memory, and one that would pass it
 * moves to a temporary file. Pausing it instead would not do: libcurl keeps what a paused transfer
 * has decoded, and its clock runs on.
 */
#ifndef SWIM_SPILL_BUFFER_H
#define SWIM_SPILL_BUFFER_H

#include "base/buf.h"

/* Set `held` and zero the rest. */
typedef struct {
	size_t *held; /* bytes that all buffers have in memory */
	size_t size;
	Buf memory;
	bool spilled;
	int fd;
	void *mapped;
} SpillBuffer;

bool spill_buffer_add(SpillBuffer *buffer, Str bytes);
/* Makes an empty buffer that long, and returns its bytes to fill; NULL if memory is short. */
char *spill_buffer_claim(SpillBuffer *buffer, size_t size);
/* The whole body, valid until spill_buffer_clear. Call it once. */
bool spill_buffer_read(SpillBuffer *buffer, Str *body);
/* Empties it for the next body. The owner frees `memory` in the end. */
void spill_buffer_clear(SpillBuffer *buffer);

#endif
