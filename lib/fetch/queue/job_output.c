#include "fetch/queue/job_output.h"

#include "http/status.h"
#include "record/meta.h"
#include "record/shared_bodies.h"
#include "record/wire.h"

static void print_start(const Job *job, RecordKind kind, Str meta, Buf *out)
{
	record_begin(out, kind);
	buf_add(out, str_upto(buf_str(&job->fields), job->meta_start - 1));
	record_add_escaped(out, meta);
}

static void add_outcome(Buf *meta, const Response *response)
{
	if (response->started) {
		meta_add_time(meta, "time",
			      clock_now() -
				      (clock_steady_micros() - response->started) / MICROS(1));
		meta_add_time(meta, "elapsed", millis_of(response->elapsed));
	}
	if (response->error) {
		meta_add(meta, "error", str_of(response->error));
		meta_add(meta, "detail", str_of(response->detail));
	}
	if (response->gave_up)
		meta_add_int(meta, "gave-up", 1);
	if (response->retry_after)
		meta_add_time(meta, "retry-after", response->retry_after);
	if (response->set_cookie && status_redirects(response->status))
		meta_add_int(meta, "cookie", 1);
	if (response->status == 304 || response->omitted)
		meta_add(meta, "body", response->omitted ? S("omitted") : S("unchanged"));
	if (response->unwanted)
		meta_add_int(meta, "unwanted", 1);
	if (response->file.n) {
		meta_add(meta, "file", response->file);
		meta_add_int(meta, "size", response->size);
		meta_add(meta, "sha256", response->sha256);
	}
}

void job_print_page(const Job *job, const Response *response, Buf *out, Buf *scratch)
{
	buf_set(scratch, job_meta(job));
	add_outcome(scratch, response);
	if (job->hops)
		meta_add(scratch, "final", url_text(&job->url));
	/* The META depends on whether the body is shared, so its reference is made first. */
	Buf reference = {0};
	bool shared = shared_add(FROM_FETCH, &reference, response->body, response->wire);
	if (response->coding)
		meta_add(scratch, "wire-coding", str_of(response->coding));
	if (response->coding && !shared)
		wire_add_bytes(scratch, response->wire, response->body);
	print_start(job, RECORD_PAGE, buf_str(scratch), out);
	buf_addc(out, '\t');
	buf_add_int(out, response->status);
	record_add(out, response->type);
	record_add(out, response->headers);
	if (shared)
		buf_add(out, buf_str(&reference));
	else
		record_add(out, response->body);
	buf_free(&reference);
	record_end(out, RECORD_PAGE);
}

void job_print_again(const Job *job, Micros wait, const char *reason, Buf *out, Buf *scratch)
{
	buf_set(scratch, job_meta(job));
	meta_add_time(scratch, "wait", millis_of(wait));
	meta_add(scratch, "reason", str_of(reason));
	print_start(job, RECORD_JOB, buf_str(scratch), out);
	record_end(out, RECORD_JOB);
}
