#include "fetch/job.h"

#include "fetch/headers.h"
#include "record/keys.h"
#include "record/meta.h"
#include "record/status.h"

static Job *job_new(JobKind kind)
{
	Job *job = mem_new(sizeof *job);
	job->kind = kind;
	return job;
}

static void start_meta(Job *job)
{
	buf_addc(&job->fields, '\t');
	job->meta_start = job->fields.n;
}

static void add_header(Job *job, Str name, Str value)
{
	if (value.n && header_is_token(name) && header_is_value(value))
		buf_printf(&job->headers, "%.*s: %.*s\n", FMT(name), FMT(value));
}

static void read_meta(Job *job, Buf *scratch)
{
	Str meta = job_meta(job);
	job->priority = meta_int(meta, "priority", 0);
	job->public_only = meta_is(meta, "public-only", "1");
	if (url_text(&job->url).n && !payload_from_meta(&job->payload, meta))
		url_free(&job->url);
	/* RFC 9110, 13.1.2: a POST whose condition fails gets a 412, not a 304. */
	if (!job->payload.post) {
		add_header(job, S("If-None-Match"), meta_text(meta, "etag", scratch));
		add_header(job, S("If-Modified-Since"), meta_text(meta, "modified", scratch));
	}
}

Job *job_of_record(const Record *record)
{
	Job *job = job_new(JOB_RECORD);
	Buf scratch = {0};
	if (!url_parse(&job->url, record_value(record, F_URL, &scratch), NULL, S("")))
		url_free(&job->url);
	for (int field = F_ID; field < F_META; field++) {
		if (field == F_URL && job->url.login.n)
			record_add(&job->fields, url_text(&job->url));
		else
			record_add_escaped(&job->fields, record->field[field]);
	}
	start_meta(job);
	scratch.n = 0;
	/* A job that was made from a page, or was handed back, may still have later stages' keys.
	 */
	meta_copy_except(&scratch, record->field[F_META], ~(unsigned)(BY_LINK | BY_NEXT));
	buf_add(&job->fields, buf_str(&scratch));
	read_meta(job, &scratch);
	buf_free(&scratch);
	return job;
}

Job *job_of_url(const Url *url)
{
	Job *job = job_new(JOB_BARE);
	url_copy(&job->url, url);
	url_copy(&job->typed, url);
	for (int field = F_ID; field < F_META; field++)
		record_add(&job->fields, field == F_URL ? url_text(url) : S(""));
	start_meta(job);
	return job;
}

static bool is_fetchers_header(Str name)
{
	static const char *const names[] = {
		"Accept-Encoding",
		"Connection",
		"Content-Length",
		"Content-Type",
		"Cookie",
		"Expect",
		"Host",
		"Keep-Alive",
		"TE",
		"Trailer",
		"Transfer-Encoding",
		"Upgrade",
		"User-Agent",
	};
	for (size_t i = 0; i < COUNT(names); i++)
		if (str_case_eq(name, str_of(names[i])))
			return true;
	return str_case_starts(name, S("Proxy-"));
}

Job *job_of_caller(const Url *url, Str headers)
{
	Job *job = job_new(JOB_CALLER);
	url_copy(&job->url, url);
	job->priority = INT64_MAX - 1;
	while (headers.n) {
		Str value = str_cut(&headers, '\n'), name = str_cut(&value, ':');
		if (str_case_eq(name, S("Cookie")) && header_is_value(value))
			buf_set(&job->cookie, str_trim(value));
		else if (!is_fetchers_header(name))
			add_header(job, name, str_trim(value));
	}
	return job;
}

Job *job_for_robots(const Job *job)
{
	Job *robots = job_new(JOB_ROBOTS);
	url_parse(&robots->url, S("/robots.txt"), &job->url, S(""));
	url_copy(&robots->typed, &job->typed);
	robots->priority = INT64_MAX;
	robots->public_only = job->public_only;
	robots->asker = job->origin;
	return robots;
}

void job_free(Job *job)
{
	url_free(&job->url);
	url_free(&job->typed);
	buf_free(&job->fields);
	buf_free(&job->headers);
	buf_free(&job->cookie);
	payload_free(&job->payload);
	free(job);
}

bool job_redirect(Job *job, const Response *response)
{
	if (!status_redirects(response->status))
		return false;
	Str location = headers_get(response->headers, S("Location"));
	Url target = {0};
	bool found = location.n && url_parse(&target, location, &job->url, S(""));
	if (found) {
		url_copy(&job->url, &target);
		job->hops++;
		job->allowed = false;
		/* Fetch Standard, "HTTP-redirect fetch": only these two keep a POST. */
		if (response->status != 307 && response->status != 308)
			payload_free(&job->payload);
	}
	url_free(&target);
	return found;
}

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
}

void job_print_page(const Job *job, const Response *response, Buf *out, Buf *scratch)
{
	buf_set(scratch, job_meta(job));
	add_outcome(scratch, response);
	if (job->hops)
		meta_add(scratch, "final", url_text(&job->url));
	print_start(job, RECORD_PAGE, buf_str(scratch), out);
	buf_addc(out, '\t');
	buf_add_int(out, response->status);
	record_add(out, response->type);
	record_add(out, response->headers);
	record_add(out, response->body);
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
