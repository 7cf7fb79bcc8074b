/* Pages as a tree of files: HOST/PATH, with a name of its own for each body. */
#ifndef SWIM_FILES_H
#define SWIM_FILES_H

#include "base/map.h"
#include "url/url.h"

typedef struct {
	const char *folder;
	int fd;
	Map taken;   /* for each path, its body's id, or 0 for a folder */
	Map queried; /* likewise for URLs with their query left out, or 0 if they differ */
	Url url;
	size_t folders; /* the length of those in `wanted` */
	Buf wanted, path, name, scratch;
} Files;

/* Creates the folder if need be. */
bool files_open(Files *files, const char *folder);
/* Call it for all pages before writing any. Those with one `body_id`, above 0, may share a file. */
void files_plan(Files *files, Str url, int64_t body_id);
/* Writes a page, and gives its path within the folder. A symbolic link is never followed. */
bool files_write(Files *files, Str url, int64_t body_id, Str body, Str *path);
void files_close(Files *files);

#endif
