/* Writes files within one folder, and never outside it: no symbolic or hard link is followed. */
#ifndef SWIM_FOLDER_H
#define SWIM_FOLDER_H

#include "base/clock.h"
#include "export/page_body.h"

typedef struct {
	const char *path;
	int fd;
	int inner_fd; /* the folder of the last file, since the next is often beside it */
	Buf inner, name;
	bool full; /* the last write failed in a way that any other would too */
} Folder;

/* Creates the folder if need be. Fails while another export is writing there. */
bool folder_open(Folder *folder, const char *path);
void folder_close(Folder *folder);

/*
 * Makes the file at `path` hold that body; one that already does is not written again. Its time
 * becomes `modified`, unless that is 0.
 */
bool folder_write(Folder *folder, Str path, const PageBody *body, Millis modified);
/* Writes the file anew, whatever it holds. */
bool folder_replace(Folder *folder, Str path, Str bytes);

typedef enum { FOUND_NOTHING, FOUND_FILE, FOUND_OTHER } Found;

/* What has this path. Replaces `out`, unless that is NULL, with the bytes of a file. */
Found folder_read(Folder *folder, Str path, Buf *out);
/* Removes a file, and the folders that this leaves empty. */
bool folder_remove(Folder *folder, Str path);

#endif
