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
} Folder;

/* Creates the folder if need be. Fails while another export is writing there. */
bool folder_open(Folder *folder, const char *path);
void folder_close(Folder *folder);

/*
 * Makes the file at `path` hold that body; one that already does is not written again. Its time
 * becomes `modified`, unless that is 0.
 */
bool folder_write(Folder *folder, Str path, const PageBody *body, Millis modified);

#endif
