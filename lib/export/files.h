/* Pages as a tree of files: HOST/PATH, with a name of its own for each body. */
#ifndef SWIM_FILES_H
#define SWIM_FILES_H

#include "base/map.h"
#include "url/url.h"

typedef struct {
	const char *folder;
	int fd;
	Map taken; /* from each path to the number of its body, or of none for a folder */
	Url url;
	Buf wanted, path, name, scratch;
} Files;

/* Creates the folder if need be. */
bool files_open(Files *files, const char *folder);
/* Keeps the names of the folders that a URL needs. Call it for all before writing any. */
void files_plan(Files *files, Str url);
/*
 * Writes a page, and gives its path within the folder. Pages with the same `body_id`, which is
 * above 0, may share a file. A symbolic link is never followed.
 */
bool files_write(Files *files, Str url, int64_t body_id, Str body, Str *path);
void files_close(Files *files);

#endif
