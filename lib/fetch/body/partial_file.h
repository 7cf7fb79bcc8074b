/*
 * A large file while it is downloaded: NAME.part in the folder of --large-files. If it can be
 * resumed, NAME.head beside it holds the URL and the response's headers. NAME is a hash of the URL.
 */
#ifndef SWIM_PARTIAL_FILE_H
#define SWIM_PARTIAL_FILE_H

#include "url/url.h"

/* Set `folder` and `url`, and zero the rest. The owner ends with partial_close. */
typedef struct {
	const char *folder;
	const Url *url;
	bool open;
	int fd; /* locked, so that no other transfer writes to it */
	Buf path;
	int64_t size;
	int64_t length;  /* of the whole, or -1 if the server has not said */
	int64_t found;   /* the size that an earlier transfer left */
	int64_t syncing; /* how much the disk has been told to take */
	Buf unwritten;   /* counted in `size` */
	Buf headers;     /* empty unless it can be resumed */
} PartialFile;

/* Opens what an earlier transfer left. If it can go on, gives the values for Range and If-Range. */
bool partial_find(PartialFile *partial, Buf *range, Str *validator);
/* Whether the headers of a 206 show that it has the rest of that very file. */
bool partial_continues(PartialFile *partial, Str headers);

/* Starts from nothing. `headers` is empty for a response that cannot be asked for in parts. */
bool partial_begin(PartialFile *partial, Str headers, int64_t length);
/* The bytes may wait for partial_flush, since libcurl gives them in pieces too small to write. */
bool partial_add(PartialFile *partial, Str bytes);
bool partial_flush(PartialFile *partial);

/* Gives the whole file its lasting name. */
bool partial_move(PartialFile *partial, const char *path);
void partial_discard(PartialFile *partial);
/* Keeps the files if they can be resumed, and deletes them otherwise. */
void partial_close(PartialFile *partial);

#endif
