/* The names of --format files: HOST/PATH, with a name of its own for each body. */
#ifndef SWIM_FILES_H
#define SWIM_FILES_H

#include "base/map.h"
#include "export/page_request.h"

/* Empty when zeroed. */
typedef struct {
	Map taken;   /* for each path, its body's id, or 0 for a folder */
	Map queried; /* likewise for URLs with their query left out, or 0 if they differ */
	Url url;
	Str given;      /* the present page's `name` */
	size_t folders; /* the length of those in `preferred` */
	Buf query, preferred, path, name;
} Files;

/*
 * Call it for all pages before naming any. A `name` takes the place of the URL's own. Pages with
 * one `body_id`, above 0, may share a file.
 */
void files_plan(Files *files, const PageRequest *request, Str name, int64_t body_id);
/* Gives a page's path, which is valid until the next call. */
bool files_name(Files *files, const PageRequest *request, Str name, int64_t body_id, Str *path);
void files_free(Files *files);

#endif
