/* Going through an export's pages in their order, while other threads work on those that follow. */
#ifndef SWIM_READ_AHEAD_H
#define SWIM_READ_AHEAD_H

#include "export/exporter.h"

/* Each task begins with this: a page that outlasts the listing's next move. */
typedef struct {
	Row row; /* of its text, only that of the request */
	StoredPage page;
	Buf text;
	Buf body; /* for `load` to fill */
} HeldPage;

typedef struct {
	TaskKind kind;
	/* Adds to the task what the work needs of the exporter's present page. */
	void (*load)(Exporter *exporter, void *task);
} PageWork;

/* Makes the next page of a selection the exporter's present one, as exporter_next does. */
typedef bool Advance(void *context);

/*
 * Returns the task of the next page, which becomes the present one; or NULL. Without `advance`, the
 * pages are those of exporter_next. An export does only one kind of work.
 */
void *read_ahead(Exporter *exporter, const PageWork *work, Advance *advance, void *context);
void held_page_free(HeldPage *held);

/* The same, where the work is to parse each page as exporter->reader asks. */
bool read_ahead_text(Exporter *exporter, Advance *advance, void *context);
/* Then completes exporter->page_text, or else reports or counts why not and returns false. */
bool exporter_read_text(Exporter *exporter);

#endif
