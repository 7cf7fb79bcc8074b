#include "fetch/queue/job.h"

#include "base/error.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"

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

/* Apache adds the coding to the ETag of what it compresses, but knows only the tag without it. */
static void add_etag(Job *job, Str etag)
{
	Str coding = str_ends(etag, S("-gzip\"")) ? S("-gzip\"") : S("-br\"");
	Buf tags = {0};
	buf_add(&tags, etag);
	if (str_ends(etag, coding))
		buf_printf(&tags, ", %.*s\"", FMT(str_upto(etag, etag.n - coding.n)));
	add_header(job, S("If-None-Match"), buf_str(&tags));
	buf_free(&tags);
}

static void read_meta(Job *job, Buf *scratch)
{
	Str meta = job_meta(job);
	job->priority = meta_int(meta, "priority", 0);
	job->public_only = meta_is(meta, "public-only", "1");
	if (url_text(&job->url).n && !post_from_meta(&job->post, meta, &job->post_text)) {
		failure_set("the job has %s", failure());
		url_free(&job->url);
	}
	Str referer = meta_text(meta, "referer", scratch);
	if (referer.n && !url_parse(&job->referer, referer, NULL, S("")))
		url_free(&job->referer);
	/* RFC 9110, 13.1.2: a POST whose condition fails gets a 412, not a 304. */
	if (!job->post.is) {
		add_etag(job, meta_text(meta, "etag", scratch));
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
	/* A job made from a page, or handed back, may still have the keys of later stages. */
	meta_copy_except(&scratch, record->field[F_META], ~(unsigned)(BY_LINK | BY_NEXT));
	buf_add(&job->fields, buf_str(&scratch));
	read_meta(job, &scratch);
	/* A bare URL cannot have data, so a POST is written as a job without an ID. */
	job->outside_crawl = job->post.is && !record->field[F_ID].n;
	buf_free(&scratch);
	return job;
}

Job *job_of_url(const Url *url)
{
	Job *job = job_new(JOB_BARE);
	url_copy(&job->url, url);
	url_copy(&job->typed, url);
	job->outside_crawl = true;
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
	robots->robots_origin = job->origin;
	return robots;
}

void job_free(Job *job)
{
	url_free(&job->url);
	url_free(&job->typed);
	url_free(&job->referer);
	buf_free(&job->fields);
	buf_free(&job->headers);
	buf_free(&job->cookie);
	post_text_free(&job->post_text);
	free(job);
}

static Purpose purpose_of(const Job *job, Str meta)
{
	if (job->kind == JOB_ROBOTS)
		return FOR_ROBOTS;
	if (job->kind == JOB_CALLER || meta_is(meta, "probe", "1"))
		return FOR_MEMORY;
	if (meta_is(meta, "follow", "0"))
		return FOR_STATUS;
	if (meta_is(meta, "rel", "sitemap"))
		return FOR_SITEMAP;
	/* Only a crawl's jobs have a depth. */
	int64_t depth = meta_int(meta, "depth", -1);
	return depth < 0 ? FOR_LIST : depth ? FOR_CRAWL : FOR_SEED;
}

/* Some servers answer a request for an image that prefers HTML with a page around the image. */
static bool is_asset(Str meta)
{
	Buf scratch = {0};
	bool asset = str_listed(
		S("img image input picture script link css video audio source track object embed use"),
		' ', meta_text(meta, "rel", &scratch));
	buf_free(&scratch);
	return asset || meta_is(meta, "requisite", "1");
}

Request job_request(Job *job)
{
	Str meta = job_meta(job);
	Purpose purpose = purpose_of(job, meta);
	return (Request){
		.fresh_connection = meta_is(meta, "probe", "1") && !meta_has(meta, "session"),
		.url = &job->url,
		.typed = &job->typed,
		.post = job->post,
		.head = job->head,
		.wire = meta_is(meta, "wire", "1"),
		.keeps_type = job->kind == JOB_CALLER,
		.headers = buf_str(&job->headers),
		.referer = &job->referer,
		.prefers_html = purpose != FOR_ROBOTS && purpose != FOR_SITEMAP && !is_asset(meta),
		.public_only = job->public_only,
		.own_cookies = job->own_cookies,
		.cookie = buf_str(&job->cookie),
		.listen = job->listen,
		.purpose = purpose,
		.owner = job,
	};
}

/* RFC 9110, 8.8.3.2: the weak comparison. Apache and Caddy end a tag in its coding. */
static Str opaque_tag(Str etag)
{
	etag = str_from(etag, str_starts(etag, S("W/")) ? 2 : 0);
	const Str endings[] = {S("-gzip\""), S("-br\""), S("-zstd\""), S("-deflate\""), S("\"")};
	for (size_t i = 0; i < COUNT(endings); i++)
		if (str_ends(etag, endings[i]))
			return str_upto(etag, etag.n - endings[i].n);
	return etag;
}

/* RFC 9111, 4.3.4: a 304 is about the stored page only if it has that page's validators. */
static bool names_other_version(Str meta, Str headers)
{
	Buf scratch = {0};
	Str etag = headers_get(headers, S("ETag")), stored = meta_text(meta, "etag", &scratch);
	bool other;
	if (etag.n && stored.n) {
		other = !str_eq(opaque_tag(etag), opaque_tag(stored));
	} else {
		Millis date = header_date(headers_get(headers, S("Last-Modified"))),
		       stored_date = header_date(meta_text(meta, "modified", &scratch));
		other = date >= 0 && stored_date >= 0 && date != stored_date;
	}
	buf_free(&scratch);
	return other;
}

bool job_drop_conditions(Job *job, const Response *response)
{
	if (response->status != 304 || job->kind != JOB_RECORD || !job->headers.n ||
	    !names_other_version(job_meta(job), response->headers))
		return false;
	job->headers.n = 0; /* a job record has no others */
	return true;
}

bool job_redirect(Job *job, const Response *response)
{
	if (!status_redirects(response->status))
		return false;
	Str location = headers_get(response->raw_headers, S("Location"));
	Url target = {.keeps_route = job->url.route_length > 0};
	bool found = location.n && url_parse_location(&target, location, &job->url);
	if (found) {
		url_copy(&job->url, &target);
		job->hops++;
		job->allowed = false;
		/* Fetch Standard, "HTTP-redirect fetch": only these two keep a POST. */
		if (response->status != 307 && response->status != 308)
			job->post = (Post){0};
	}
	url_free(&target);
	return found;
}
