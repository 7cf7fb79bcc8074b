/* The index.html at the top of a mirror. It links to the seeds, or else to the pages. */
#ifndef SWIM_MIRROR_INDEX_H
#define SWIM_MIRROR_INDEX_H

#include "export/mirror/mirror.h"

/* Set `mirror` and zero the rest. */
typedef struct {
	Mirror *mirror;
	Buf seeds;  /* a line with the key of each seed's request, a tab and its URL */
	Buf others; /* the list items of the first pages, in case no seed has a file */
	size_t other_count;
} MirrorIndex;

void mirror_index_add_seed(MirrorIndex *index, const PageRequest *request);
void mirror_index_add_page(MirrorIndex *index, Str url, const TreeEntry *file);
/* Call it once the pages are written. */
bool mirror_index_write(MirrorIndex *index);
void mirror_index_free(MirrorIndex *index);

#endif
