/*
 * A WARC file that several processes append to, any of which may be killed. A writer first cuts
 * off what a kill has torn. FILE.end says how far the file is known to be whole, so that it need
 * not read it all; losing that file costs only time.
 */
#ifndef SWIM_SPOOL_H
#define SWIM_SPOOL_H

#include "export/warc.h"

typedef struct {
	char *path, *end_path; /* absolute */
	int fd;
	Warc *warc;
} Spool;

/* Creates the file and its folders if need be, and refuses one that is not a gzipped WARC. */
bool spool_open(Spool *spool, const char *path);
/* Returns once these whole records are on disk, from `offset` on. */
bool spool_append(Spool *spool, Str records, int64_t *offset);
void spool_close(Spool *spool);

#endif
