/* A fetched page that is to be rendered, and the record that it ends as. */
#ifndef SWIM_RENDER_JOB_H
#define SWIM_RENDER_JOB_H

#include "record/record.h"
#include "render/capture.h"

/* What a page's requests and clicks have brought while it is in a tab. Empty when zeroed. */
typedef struct {
	/* Describes an essential request that failed temporarily. The page is then tried again. */
	Buf failure;
	Millis retry_after;
	bool had_data;      /* one of its data requests has been answered */
	unsigned gaps;      /* from other requests that failed */
	Buf failed_request; /* one of those, and how */
	Buf links, clicked; /* that clicks gave: as records, and as pairs of META */
	Captures captures;
	Map redirects; /* the targets of captured redirects, which are captured too */
} PageLog;

typedef struct {
	Record record; /* points into `line` */
	Buf line;
	Url url;          /* where the body came from */
	const Url *typed; /* the bare URL that led to it, or NULL for a job */
	Answer document;
	Buf type, headers, body, cookies;

	Tab *tab;   /* while it is in one */
	int losses; /* how often its tab died for a reason outside the page */
	PageLog log;
} RenderJob;

/* Copies a page record, or gives NULL if it is not a whole HTML page that a browser would show. */
RenderJob *render_job_new(const Record *page);
void render_job_free(RenderJob *job);
/* Empties its log, for a start in a tab. */
void render_job_reset(RenderJob *job);
/* A probe only asks whether the site is up, so nothing of it is kept. */
bool render_job_is_probe(const RenderJob *job);

/* Takes the response to a reload in place of the first. */
void render_job_reload(RenderJob *job, Str type, const Answer *answer);
/* Whether its response is one to render. After a reload it may not be. */
bool render_job_is_html(const RenderJob *job);
void render_job_add_link(RenderJob *job, const Url *url, Post post);

/* Appends its captures, its links and its page, which gains the pairs in `more_meta`. */
void render_job_print(RenderJob *job, const Rendering *rendering, Capturer *capturer, Str more_meta,
		      Buf *out);
/* These append its record alone: as the server sent it, failed, or the job handed back untried. */
void render_job_print_unrendered(const RenderJob *job, Buf *out);
void render_job_print_error(const RenderJob *job, const char *error, Str detail, Buf *out);
void render_job_print_again(const RenderJob *job, Buf *out);

#endif
