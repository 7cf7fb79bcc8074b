/* swim-export's jobs. Each writes what the listing selects. */
#ifndef SWIM_EXPORTER_H
#define SWIM_EXPORTER_H

#include "common/stored.h"
#include "export/table.h"

typedef struct {
	const Options *options;
	Listing listing;
	Table table;
	Bodiless bodiless;
	const Row *row; /* the present one, and its page */
	StoredPage page;
} Exporter;

static inline bool exporter_next(Exporter *exporter)
{
	exporter->row = stored_next(&exporter->listing, &exporter->page);
	return exporter->row;
}

static inline bool exporter_body(Exporter *exporter, Str *body)
{
	return stored_body(&exporter->listing, exporter->listing.rows, exporter->row,
			   &exporter->page, &exporter->bodiless, body);
}

/* As tables. */
void export_items(Exporter *exporter);
void export_pages(Exporter *exporter);
void export_links(Exporter *exporter);

void export_warc(Exporter *exporter);
void export_files(Exporter *exporter);
void export_dot(Exporter *exporter);

#endif
