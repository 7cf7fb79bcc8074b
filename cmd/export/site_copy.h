/* What a mirror and a folder of Markdown share: a file for each page, and links between them. */
#ifndef SWIM_SITE_COPY_H
#define SWIM_SITE_COPY_H

#include "export/exporter.h"
#include "export/mirror/mirror.h"

typedef struct {
	Exporter *exporter;
	Mirror mirror;
	Options settings; /* the run's */
	Str path;         /* of the file being written */
} SiteCopy;

/* Opens --folder, or dies. */
void site_copy_open(SiteCopy *copy, Exporter *exporter, MirrorKind kind);
void site_copy_close(SiteCopy *copy);

/* Gives the exporter's present page a file. */
void site_copy_plan_page(SiteCopy *copy);
/*
 * Plans the run's redirects, whichever pages are selected, and saves the plan. Call it once the
 * pages are planned. `visit` gets every row of the run, with its page, which may be zeroed.
 */
void site_copy_finish_plan(SiteCopy *copy,
			   void (*visit)(void *context, const Row *row, const StoredPage *page),
			   void *context);
/* The file of the exporter's present page. NULL if a running crawl has added it since the plan. */
TreeEntry *site_copy_file(SiteCopy *copy);
/* Appends the relative URL of the target's file, and returns the file or NULL. Redirects may set
 * `fragment`. */
const TreeEntry *site_copy_locate(SiteCopy *copy, Url *target, Str *fragment, Buf *href);

#endif
