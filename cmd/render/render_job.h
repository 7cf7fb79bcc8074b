/* A fetched page that is to be rendered, and the record that it ends as. */
#ifndef SWIM_RENDER_JOB_H
#define SWIM_RENDER_JOB_H

#include "record/record.h"
#include "render/visit.h"

typedef struct {
	Record record; /* points into `line` */
	Buf line;
	Url url;          /* where the body came from */
	const Url *typed; /* the bare URL that led to it, or NULL for a job */
	Answer document;
	Buf headers, body, cookies;

	Tab *tab;   /* while it is in one */
	int losses; /* how often its tab died for a reason outside the page */
	/* Describes an essential request that failed temporarily. The page is then tried again. */
	Buf failure;
	Millis retry_after;
	bool had_data; /* one of its data requests has been answered */
} RenderJob;

/* Copies a page record, or gives NULL if it is not a whole HTML page that a browser would show. */
RenderJob *render_job_new(const Record *page);
void render_job_free(RenderJob *job);

/* These append its record: rendered or redirected, failed, or the job handed back untried. */
void render_job_print(const RenderJob *job, const Rendering *rendering, Buf *out);
void render_job_print_error(const RenderJob *job, const char *error, Str detail, Buf *out);
void render_job_print_again(const RenderJob *job, Buf *out);

#endif
