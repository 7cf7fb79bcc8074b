#include "render/relay.h"

#include "base/error.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/meta.h"
#include "render/requests.h"
#include "url/scope.h"

/* The browser takes a body in one piece, so an event stream is what it sends in this time. */
#define LISTENING_TIME SECOND
/* A request that has waited this long for its turn at the host is no mere poll. */
#define LONG_WAIT (10 * SECOND)

typedef struct {
	RenderJob *job;
	char *id; /* of its request in the browser */
} Waiter;

struct Load {
	Relay *relay;
	size_t index; /* in `loads` */
	Job *request;
	Url url;
	Post post;
	PostText post_text;
	bool head;
	ResourceType type;
	Millis asked; /* by clock_steady */
	Buf key;      /* in the cache; empty if it is not to be kept */
	ARRAY(Waiter) waiters;
};

void relay_free(Relay *relay)
{
	free(relay->loads.at);
	patterns_free(&relay->blocked);
	map_free(&relay->shared, NULL);
	map_free(&relay->warned, NULL);
	cache_clear(&relay->cache);
}

static void load_free(Load *load)
{
	Relay *relay = load->relay;
	Load *last = relay->loads.at[--relay->loads.n];
	relay->loads.at[last->index = load->index] = last;
	map_take(&relay->shared, buf_str(&load->key));
	for (size_t i = 0; i < load->waiters.n; i++)
		free(load->waiters.at[i].id);
	free(load->waiters.at);
	url_free(&load->url);
	post_text_free(&load->post_text);
	buf_free(&load->key);
	free(load);
}

static bool is_on_same_site(const Url *a, const Url *b)
{
	Buf first = {0}, second = {0};
	bool same = str_eq(url_domain(a, &first), url_domain(b, &second));
	buf_free(&first);
	buf_free(&second);
	return same;
}

/* Whether the page would be half empty without it. Another site's fault must not fail the page. */
static bool is_essential(const Load *load, const RenderJob *job)
{
	return (load->type == RESOURCE_SCRIPT || load->type == RESOURCE_DATA ||
		load->type == RESOURCE_RELOAD) &&
	       is_on_same_site(&load->url, &job->url);
}

static bool is_temporary_failure(const Response *response)
{
	if (response->error)
		return response->ours || str_listed(S("dns connect tls timeout network"), ' ',
						    str_of(response->error));
	return status_temporary(response->status) && response->status != 501;
}

/* Appends "URL: cause". */
static void describe(const Relay *relay, const Url *url, const Response *response, Buf *out)
{
	enum { SHOWN = 200 };
	size_t start = out->n;
	storage_state_mask_url(relay->capturer->storage, out, url);
	out->n = MIN(out->n, start + SHOWN);
	if (response->error)
		buf_printf(out, ": %s", response->detail);
	else
		buf_printf(out, ": status %d", response->status);
}

static void fail_job(RenderJob *job, const Load *load, const Response *response)
{
	job->log.retry_after = response->retry_after;
	buf_set(&job->log.failure, S("the page needs "));
	describe(load->relay, &load->url, response, &job->log.failure);
}

/* An outage is the likelier cause of an empty page, so it is the one that is described. */
static void note_gap(const Relay *relay, RenderJob *job, Gap gap, const Url *url,
		     const Response *response)
{
	if (!(job->log.gaps & (gap | GAP_OUTAGE))) {
		job->log.failed_request.n = 0;
		describe(relay, url, response, &job->log.failed_request);
	}
	job->log.gaps |= gap;
}

static void warn_of_robots(Relay *relay, const Url *url)
{
	Buf shown = {0};
	storage_state_mask_url(relay->capturer->storage, &shown, url);
	if (!map_get(&relay->warned, url_origin(url)))
		report("robots.txt disallows %s, so pages are rendered without it",
		       buf_cstr(&shown));
	map_put(&relay->warned, url_origin(url), relay);
	buf_free(&shown);
}

static void note_failure(RenderJob *job, const Load *load, const Response *response)
{
	Str error = str_of(response->error);
	bool temporary = is_temporary_failure(response), essential = is_essential(load, job);
	bool is_data = load->type == RESOURCE_DATA || load->type == RESOURCE_EVENTS;
	bool refused = response->status == 401 || response->status == 403 ||
		       str_eq(error, S("certificate"));
	/* Pages go on naming hosts of their site that have long been gone. */
	bool gone = str_eq(error, S("dns")) && !str_eq(url_host(&load->url), url_host(&job->url));
	if (temporary && (response->ours || (essential && !gone)))
		fail_job(job, load, response);
	else if ((temporary || refused) && (is_data || load->type == RESOURCE_SCRIPT))
		note_gap(load->relay, job, GAP_OUTAGE, &load->url, response);
	else if (is_data || (load->type == RESOURCE_RELOAD && error.n))
		note_gap(load->relay, job, GAP_DATA, &load->url, response);
	if (essential && str_eq(error, S("robots")))
		warn_of_robots(load->relay, &load->url);
}

bool relay_captures(Relay *relay, const RenderJob *job, const Url *url)
{
	return patterns_match(&relay->capturer->patterns, url) ||
	       map_get(&job->log.redirects, url_text(url));
}

/* Gives the tab its answer, or a refusal for NULL, and captures that if it is wanted. */
static void deliver(Relay *relay, RenderJob *job, const char *id, const Load *load,
		    const Answer *given)
{
	Answer answer = given ? *given : (Answer){0};
	/* A page that is prefetched is left to the crawl, which renders it. */
	bool is_page = load->type == RESOURCE_RELOAD ||
		       (load->type == RESOURCE_PREFETCH &&
			(!status_ok(answer.status) ||
			 str_case_eq(content_type_of(answer.headers).type, S("text/html"))));
	if (!is_page && !load->head && relay_captures(relay, job, &load->url)) {
		captures_add(relay->capturer, &job->log.captures, job->record.field[F_ID],
			     &load->url, load->post, given);
		Url target = {0};
		if (status_redirects(answer.status) &&
		    url_parse_location(&target, headers_get(answer.headers, S("Location")),
				       &load->url))
			map_put(&job->log.redirects, url_text(&target), job);
		url_free(&target);
		/* The next page must be seen to ask for it too. */
		answer.cacheable = false;
	}
	if (given)
		request_answer(job->tab, id, &answer);
	else
		request_refuse(job->tab, id);
}

static void on_response(void *context, const Response *response)
{
	Load *load = context;
	bool failed = response->error || response->status >= 400;
	Answer answer = {.status = response->status,
			 .headers = response->raw_headers,
			 .body = response->body,
			 .cacheable = load->key.n && response->status == 200};
	/* A refusal is not kept, so that each page that meets it is counted. */
	if (load->key.n && (!failed || response->status == 404 || response->status == 410))
		cache_put(&load->relay->cache, buf_str(&load->key), &answer);
	for (size_t i = 0; i < load->waiters.n; i++) {
		RenderJob *job = load->waiters.at[i].job;
		if (failed)
			note_failure(job, load, response);
		job->log.had_data |= load->type == RESOURCE_DATA;
		if (load->type == RESOURCE_RELOAD && !response->error &&
		    !status_redirects(answer.status))
			render_job_reload(
				job, response->type,
				&(Answer){answer.status, response->headers, answer.body, false});
		deliver(load->relay, job, load->waiters.at[i].id, load,
			response->error ? NULL : &answer);
	}
	load_free(load);
}

/* NULL if the fetcher will not make it. */
static Load *load_start(Relay *relay, CallerRequest *request, ResourceType type, Str key)
{
	Load *load = mem_new(sizeof *load);
	*load = (Load){
		.relay = relay, .index = relay->loads.n, .type = type, .asked = clock_steady()};
	PUSH(relay->loads, load);
	url_copy(&load->url, request->url);
	load->head = str_eq(request->method, S("HEAD"));
	if (relay->capturer->patterns.n && !load->head)
		post_make(&load->post, request->method, request->data, request->content_type,
			  &load->post_text);
	if (key.n)
		map_put(&relay->shared, buf_set(&load->key, key), load);
	request->context = load;
	if ((load->request = fetcher_request(relay->fetcher, request)))
		return load;
	load_free(load);
	return NULL;
}

/* The key has all that decides what the request may reach, and what it gets there. */
static Str cache_key(Buf *key, const CallerRequest *request)
{
	bool at_home =
		request->typed && str_eq(url_origin(request->typed), url_origin(request->url));
	buf_printf(key, "%d %d %.*s %.*s", request->public_only, at_home,
		   FMT(headers_get(request->headers, S("Origin"))), FMT(url_text(request->url)));
	return buf_str(key);
}

void relay_request(Relay *relay, RenderJob *job, const BrowserRequest *asked)
{
	/* A prefetch adds nothing to the page, but a replay needs it to go on to the next. */
	if (patterns_match(&relay->blocked, asked->url) ||
	    (asked->type == RESOURCE_PREFETCH && !relay_captures(relay, job, asked->url))) {
		request_refuse(job->tab, asked->id);
		return;
	}
	CallerRequest request = {
		.url = asked->url,
		.typed = job->typed,
		.method = asked->method,
		.data = asked->data,
		.content_type = asked->content_type,
		.headers = asked->headers,
		.public_only = meta_is(job->record.field[F_META], "public-only", "1"),
		.own_cookies = true,
		.listen = asked->type == RESOURCE_EVENTS ? LISTENING_TIME : 0,
		.on_response = on_response,
	};
	Buf scratch = {0};
	bool shared = asked->type == RESOURCE_SCRIPT || asked->type == RESOURCE_STYLE ||
		      asked->type == RESOURCE_IMAGE ||
		      (asked->type == RESOURCE_PREFETCH && str_eq(asked->method, S("GET")));
	Str key = shared ? cache_key(&scratch, &request) : S("");
	const Answer *kept = cache_get(&relay->cache, key);
	Load *load = map_get(&relay->shared, key);
	if (kept) {
		deliver(relay, job, asked->id, &(Load){.url = *asked->url, .type = asked->type},
			kept);
	} else if (load || (load = load_start(relay, &request, asked->type, key))) {
		PUSH(load->waiters, (Waiter){job, str_dup(str_of(asked->id))});
	} else {
		note_gap(relay, job, GAP_DATA, asked->url,
			 &(Response){.error = "url", .detail = failure()});
		request_refuse(job->tab, asked->id);
	}
	buf_free(&scratch);
}

/* Takes the job from those that wait for the load, and cancels a load that nobody waits for. */
static void stop_waiting(Load *load, const RenderJob *job, bool refuse)
{
	for (size_t i = load->waiters.n; i--;) {
		Waiter *waiter = &load->waiters.at[i];
		if (waiter->job != job)
			continue;
		if (refuse)
			request_refuse(job->tab, waiter->id);
		free(waiter->id);
		*waiter = load->waiters.at[--load->waiters.n];
	}
	if (!load->waiters.n) {
		fetcher_cancel(load->relay->fetcher, load->request);
		load_free(load);
	}
}

static bool waits_for(const RenderJob *job, const Load *load)
{
	for (size_t i = 0; i < load->waiters.n; i++)
		if (load->waiters.at[i].job == job)
			return true;
	return false;
}

void relay_give_up(Relay *relay, RenderJob *job)
{
	static const Response late = {.error = "timeout",
				      .detail = "no answer within --render-time"};
	for (size_t i = relay->loads.n; i--;) {
		Load *load = relay->loads.at[i];
		if (!waits_for(job, load))
			continue;
		/* A data request that was sent, or follows closely on others, may be a poll. */
		bool never_sent = !fetcher_is_sending(load->request) &&
				  (!job->log.had_data || clock_steady() - load->asked > LONG_WAIT);
		if (is_essential(load, job) && (load->type == RESOURCE_SCRIPT || never_sent))
			fail_job(job, load, &late);
		else if (load->type == RESOURCE_DATA || load->type == RESOURCE_SCRIPT)
			note_gap(relay, job, GAP_OUTAGE, &load->url, &late);
		if (relay_captures(relay, job, &load->url) && !load->key.n)
			captures_add(relay->capturer, &job->log.captures, job->record.field[F_ID],
				     &load->url, load->post, NULL);
		/* Data requests stay open: refusing one makes many pages show an error. */
		if (load->key.n)
			stop_waiting(load, job, true);
	}
}

void relay_forget(Relay *relay, const RenderJob *job)
{
	for (size_t i = relay->loads.n; i--;)
		stop_waiting(relay->loads.at[i], job, false);
}
