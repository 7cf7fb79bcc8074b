#include "render/render_job.h"

#include "http/headers.h"
#include "http/media_type.h"
#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"
#include "render/header_lines.h"

/* These describe the server's body. Without validators, the next fetch cannot get a 304. */
#define OUTDATED_HEADERS                                                                           \
	S("content-type content-length content-encoding transfer-encoding content-md5 digest "     \
	  "content-digest repr-digest etag last-modified location")

static bool is_whole_html(const Record *page)
{
	Str meta = page->field[F_META];
	bool has_content = status_ok(page->status) && (page->status < 204 || page->status > 206);
	/* A probe is rendered too: an application's shell is served while its API is down. */
	bool only_status = meta_is(meta, "follow", "0") && !meta_is(meta, "probe", "1");
	return has_content && page->field[F_BODY].n && !meta_has(meta, "body") && !only_status &&
	       media_type_is_html(page->field[F_TYPE]);
}

/* Unescapes a field. `scratch` is used only if that needs a copy. */
static Str field_of(const RenderJob *job, int field, Buf *scratch)
{
	return record_value(&job->record, field, scratch);
}

RenderJob *render_job_new(const Record *page)
{
	if (!is_whole_html(page))
		return NULL;
	RenderJob *job = mem_new(sizeof *job);
	record_parse(&job->record, buf_set(&job->line, page->line));
	job->url.keeps_route = true;
	Str final = meta_text(page->field[F_META], "final", &job->body);
	bool valid = url_parse(&job->url, final.n ? final : field_of(job, F_URL, &job->body), NULL,
			       S(""));

	Str headers = field_of(job, F_HEADERS, &job->headers);
	job->document = (Answer){.status = page->status,
				 .headers = headers,
				 .body = field_of(job, F_BODY, &job->body)};
	if (valid &&
	    !str_case_starts(headers_get(headers, S("Content-Disposition")), S("attachment")))
		return job;
	render_job_free(job);
	return NULL;
}

void render_job_free(RenderJob *job)
{
	buf_free(&job->line);
	url_free(&job->url);
	buf_free(&job->headers);
	buf_free(&job->body);
	buf_free(&job->cookies);
	buf_free(&job->failure);
	free(job);
}

static void print_start(const RenderJob *job, RecordKind kind, Buf *meta, Buf *out)
{
	record_begin(out, kind);
	for (int field = F_ID; field < F_META; field++)
		record_add_escaped(out, job->record.field[field]);
	record_add_escaped(out, buf_str(meta));
	buf_free(meta);
}

static void print_page(const RenderJob *job, Buf *meta, Str type, Answer page, Buf *out)
{
	print_start(job, RECORD_PAGE, meta, out);
	buf_addc(out, '\t');
	buf_add_int(out, page.status);
	record_add(out, type);
	record_add(out, page.headers);
	record_add(out, page.body);
	record_end(out, RECORD_PAGE);
}

void render_job_print(const RenderJob *job, const Rendering *rendering, Buf *out)
{
	Buf meta = {0}, headers = {0};
	Url now = {.keeps_route = true};
	meta_copy(&meta, job->record.field[F_META]);
	meta_add_int(&meta, "rendered", 1);
	header_lines_copy(&headers, job->document.headers, OUTDATED_HEADERS, '\n');
	if (rendering->end == VISIT_REDIRECTED) {
		if (rendering->cookies.n)
			meta_add_int(&meta, "cookie", 1);
		buf_printf(&headers, "Location: %.*s", FMT(rendering->url));
		/* With no fragment at all, it would inherit the page's route. */
		if (job->url.route_length && str_find(rendering->url, '#') == rendering->url.n)
			buf_addc(&headers, '#');
		print_page(job, &meta, S(""), (Answer){.status = 302, .headers = buf_str(&headers)},
			   out);
	} else {
		Str type = job->record.field[F_TYPE];
		if (!rendering->settled)
			meta_add_int(&meta, "settled", 0);
		/* After history.pushState, the page's relative links start from somewhere else. */
		if (url_parse(&now, rendering->url, NULL, S("")) &&
		    !str_eq(url_path(&now), url_path(&job->url)))
			meta_add(&meta, "final", url_text(&now));
		buf_printf(&headers, "Content-Type: %.*s; charset=utf-8", FMT(type));
		print_page(job, &meta, type,
			   (Answer){.status = job->record.status,
				    .headers = buf_str(&headers),
				    .body = rendering->html},
			   out);
	}
	buf_free(&headers);
	url_free(&now);
}

void render_job_print_error(const RenderJob *job, const char *error, Str detail, Buf *out)
{
	Buf meta = {0};
	meta_copy(&meta, job->record.field[F_META]);
	meta_add(&meta, "error", str_of(error));
	meta_add(&meta, "detail", detail);
	if (job->retry_after)
		meta_add_time(&meta, "retry-after", job->retry_after);
	print_page(job, &meta, S(""), (Answer){0}, out);
}

void render_job_print_again(const RenderJob *job, Buf *out)
{
	Buf meta = {0};
	meta_copy_except(&meta, job->record.field[F_META], BY_FETCH);
	meta_add_time(&meta, "wait", 0);
	meta_add(&meta, "reason", S("stopped"));
	print_start(job, RECORD_JOB, &meta, out);
	record_end(out, RECORD_JOB);
}
