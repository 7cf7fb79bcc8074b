/* swim-export's jobs. Each writes what the listing selects. */
#ifndef SWIM_EXPORTER_H
#define SWIM_EXPORTER_H

#include "base/workers.h"
#include "common/field_list.h"
#include "common/reading.h"
#include "common/stored.h"
#include "export/folder.h"
#include "export/table.h"
#include "record/meta.h"

typedef struct {
	const Options *options;
	Listing listing;
	Table table;
	FieldList fields;   /* of --fields */
	TextReader *reader; /* NULL unless text is to be read */
	bool writes_text;
	Bodiless bodiless;
	bool has_posts, has_rendered; /* so a table has columns for them */
	bool skips_originals; /* the first responses of rendered pages, which --capture keeps */
	const Row *row;       /* the present one, and its request and page */
	PageRequest request;
	StoredPage page;
	Workers *workers; /* these three are for read_ahead.h */
	void *task;
	PageText *page_text;
} Exporter;

/* Goes to the next selected page. */
bool exporter_next(Exporter *exporter);
/* Writes the header of the table. Dies if --fields names a column that it lacks. */
void exporter_header(Exporter *exporter);
/* Opens all of the run's URLs, selected or not, or dies. The caller calls rows_close. */
Rows *exporter_all_rows(const Exporter *exporter, State *state);

/* The present page's body. If it has none, the cause is counted or reported. */
bool exporter_body(Exporter *exporter, Str *body);
/* As exporter_body, but also for a large file. The caller calls page_body_close. */
bool exporter_content(Exporter *exporter, PageBody *content);
/* The name of the present page's file, in `out`, if that is not the last part of its URL; or empty.
 */
Str exporter_file_name(const Exporter *exporter, Buf *out);
/* A number above 0 that pages with one body share. */
int64_t exporter_content_id(const Exporter *exporter);

/* Says on stderr that so many pages are left out, and why, unless there are none. */
void exporter_report_left_out(int64_t count, const char *which);
/* Prints the present page's URL and file. */
void exporter_print_path(Exporter *exporter, Str path);
/* Reports that its file could not be written. Dies if no other can be either. */
void exporter_write_fault(Exporter *exporter, const Folder *folder);

/* As tables. */
void export_items(Exporter *exporter);
void export_pages(Exporter *exporter);
void export_links(Exporter *exporter);

void export_warc(Exporter *exporter);
void export_wacz(Exporter *exporter);
void export_sitemap(Exporter *exporter);
void export_files(Exporter *exporter);
void export_mirror(Exporter *exporter);
void export_markdown(Exporter *exporter);
void export_dot(Exporter *exporter);

#endif
