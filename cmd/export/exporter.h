/* swim-export's jobs. Each writes what the listing selects. */
#ifndef SWIM_EXPORTER_H
#define SWIM_EXPORTER_H

#include "common/stored.h"
#include "export/page_body.h"
#include "export/table.h"
#include "record/meta.h"

typedef struct {
	const Options *options;
	Listing listing;
	Table table;
	Bodiless bodiless;
	bool has_posts; /* so a table has columns for them */
	const Row *row; /* the present one, and its request and page */
	PageRequest request;
	StoredPage page;
} Exporter;

static inline bool exporter_next(Exporter *exporter)
{
	exporter->row = stored_next(&exporter->listing, &exporter->page);
	if (exporter->row)
		exporter->request = stored_request(exporter->row);
	return exporter->row;
}

static inline bool exporter_body(Exporter *exporter, Str *body)
{
	return stored_body(&exporter->listing, exporter->listing.rows, exporter->row,
			   &exporter->page, &exporter->bodiless, body);
}

/* Likewise, but also for a large file. The caller calls page_body_close. */
static inline bool exporter_content(Exporter *exporter, PageBody *content)
{
	*content = (PageBody){0};
	if (!meta_has(exporter->page.meta, "file"))
		return exporter_body(exporter, &content->bytes);
	if (page_body_open(content, exporter->page.meta))
		return true;
	listing_fault(&exporter->listing, exporter->row);
	return false;
}

/* As tables. */
void export_items(Exporter *exporter);
void export_pages(Exporter *exporter);
void export_links(Exporter *exporter);

void export_warc(Exporter *exporter);
void export_files(Exporter *exporter);
void export_mirror(Exporter *exporter);
void export_dot(Exporter *exporter);

#endif
