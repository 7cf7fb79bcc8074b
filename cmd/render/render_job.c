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
	buf_set(&job->type, page->field[F_TYPE]);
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
	buf_free(&job->type);
	render_job_reset(job);
	free(job);
}

void render_job_reset(RenderJob *job)
{
	PageLog *log = &job->log;
	buf_free(&log->failure);
	buf_free(&log->failed_request);
	buf_free(&log->links);
	buf_free(&log->clicked);
	captures_free(&log->captures);
	map_free(&log->redirects, NULL);
	*log = (PageLog){0};
}

bool render_job_is_probe(const RenderJob *job)
{
	return meta_is(job->record.field[F_META], "probe", "1");
}

void render_job_reload(RenderJob *job, Str type, const Answer *answer)
{
	buf_set(&job->type, type);
	job->document = (Answer){.status = answer->status,
				 .headers = buf_set(&job->headers, answer->headers),
				 .body = buf_set(&job->body, answer->body)};
}

bool render_job_is_html(const RenderJob *job)
{
	return status_ok(job->document.status) && media_type_is_html(buf_str(&job->type));
}

/* It is in META too, so that swim-extract can print it again for a stored page. */
void render_job_add_link(RenderJob *job, const Url *url, Post post)
{
	Buf *out = &job->log.links, meta = {0}, clicked = {0};
	post_to_meta(&meta, post);
	buf_printf(&clicked, "%.*s%s%.*s", FMT(url_text(url)), meta.n ? " " : "",
		   FMT(buf_str(&meta)));
	meta_add(&job->log.clicked, "clicked", buf_str(&clicked));
	meta_add(&meta, "rel", S("click"));
	record_begin(out, RECORD_LINK);
	record_add_escaped(out, job->record.field[F_ID]);
	record_add(out, url_text(url));
	record_add(out, S(""));
	record_add(out, S(""));
	record_add_escaped(out, buf_str(&meta));
	record_end(out, RECORD_LINK);
	buf_free(&meta);
	buf_free(&clicked);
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

static void print_redirect(const RenderJob *job, const Rendering *rendering, Buf *meta,
			   Buf *headers, Buf *out)
{
	if (rendering->cookies.n)
		meta_add_int(meta, "cookie", 1);
	buf_printf(headers, "Location: %.*s", FMT(rendering->url));
	/* With no fragment at all, it would inherit the page's route. */
	if (job->url.route_length && str_find(rendering->url, '#') == rendering->url.n)
		buf_addc(headers, '#');
	print_page(job, meta, S(""), (Answer){.status = 302, .headers = buf_str(headers)}, out);
}

/* Appends the keys that say how the page may lack content. */
static void add_gaps(Buf *meta, const PageLog *log, const Rendering *rendering,
		     const StorageState *storage)
{
	/* In the order of Gap. */
	static const char *const names[] = {"clicks", "scrolls", "time",    "navigation",
					    "outage", "data",    "capture", "screenshot"};
	unsigned gaps = rendering->gaps | log->gaps | (log->captures.lost ? GAP_CAPTURE : 0);
	if (!rendering->settled)
		meta_add_int(meta, "settled", 0);
	for (size_t i = 0; i < COUNT(names); i++)
		if (gaps & 1U << i)
			meta_add(meta, "incomplete", str_of(names[i]));
	for (Str rest = rendering->unmatched; rest.n;)
		meta_add(meta, "unmatched", str_cut(&rest, '\0'));
	if (log->failed_request.n)
		meta_add(meta, "failed-request", buf_str(&log->failed_request));
	if (!rendering->eval_error.n)
		return;
	Buf message = {0};
	storage_state_mask(storage, &message, rendering->eval_error);
	meta_add(meta, "eval-error", buf_str(&message));
	meta_add(meta, "unprocessed", S("eval"));
	buf_free(&message);
}

/* The path stays as it is, since links are resolved against it. */
static void add_final(Buf *meta, const Url *url, const StorageState *storage)
{
	Buf text = {0};
	buf_add(&text, str_upto(url_text(url), url->path_end));
	storage_state_mask(storage, &text, str_from(url_text(url), url->path_end));
	meta_add(meta, "final", buf_str(&text));
	buf_free(&text);
}

static void print_captures(RenderJob *job, Capturer *capturer, Buf *meta, Buf *out)
{
	Captures *captures = &job->log.captures;
	meta_add_int(meta, "captures", (int64_t)captures->list.n);
	if (patterns_match(&capturer->patterns, &job->url)) {
		captures_add_original(capturer, captures, job->record.field[F_ID], &job->url,
				      &job->document);
		meta_add_int(meta, "has-original", 1);
	}
	captures_print(capturer, captures, out);
}

void render_job_print(RenderJob *job, const Rendering *rendering, Capturer *capturer, Str more_meta,
		      Buf *out)
{
	Buf meta = {0}, headers = {0};
	Url moved = {.keeps_route = true};
	meta_copy(&meta, job->record.field[F_META]);
	meta_add_int(&meta, "rendered", 1);
	meta_copy(&meta, more_meta);
	if (capturer->patterns.n && !render_job_is_probe(job))
		print_captures(job, capturer, &meta, out);
	header_lines_copy(&headers, job->document.headers, OUTDATED_HEADERS, '\n');
	if (rendering->end == VISIT_REDIRECTED) {
		print_redirect(job, rendering, &meta, &headers, out);
	} else {
		add_gaps(&meta, &job->log, rendering, capturer->storage);
		/* After history.pushState, the page's relative links start from somewhere else. */
		if (url_parse(&moved, rendering->url, NULL, S("")))
			add_final(&meta, &moved, capturer->storage);
		if (!render_job_is_probe(job)) {
			meta_copy(&meta, buf_str(&job->log.clicked));
			buf_add(out, buf_str(&job->log.links));
		}
		buf_printf(&headers, "Content-Type: %.*s; charset=utf-8", FMT(buf_str(&job->type)));
		print_page(job, &meta, buf_str(&job->type),
			   (Answer){.status = job->document.status,
				    .headers = buf_str(&headers),
				    .body = rendering->html},
			   out);
	}
	buf_free(&headers);
	url_free(&moved);
}

void render_job_print_unrendered(const RenderJob *job, Buf *out)
{
	Buf meta = {0};
	meta_copy(&meta, job->record.field[F_META]);
	print_page(job, &meta, buf_str(&job->type), job->document, out);
}

void render_job_print_error(const RenderJob *job, const char *error, Str detail, Buf *out)
{
	Buf meta = {0};
	meta_copy(&meta, job->record.field[F_META]);
	meta_add(&meta, "error", str_of(error));
	meta_add(&meta, "detail", detail);
	if (job->log.retry_after)
		meta_add_time(&meta, "retry-after", job->log.retry_after);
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
