#include "render/relay.h"

#include "base/error.h"
#include "fetch/queue/job.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/meta.h"
#include "render/requests.h"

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
	ResourceType type;
	Millis asked; /* by clock_steady */
	Buf key;      /* in the cache; empty if it is not to be kept */
	ARRAY(Waiter) waiters;
};

void relay_free(Relay *relay)
{
	free(relay->loads.at);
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
	buf_free(&load->key);
	free(load);
}

/* Whether the page would be half empty without it. Another host's fault must not fail the page. */
static bool is_essential(const Load *load, const RenderJob *job)
{
	return (load->type == RESOURCE_SCRIPT || load->type == RESOURCE_DATA) &&
	       str_eq(url_host(&load->url), url_host(&job->url)) &&
	       str_eq(url_port(&load->url), url_port(&job->url));
}

static bool is_temporary_failure(const Response *response)
{
	if (response->error)
		return response->ours || str_listed(S("dns connect tls timeout network"), ' ',
						    str_of(response->error));
	return status_temporary(response->status) && response->status != 501;
}

static void note_failure(RenderJob *job, const Load *load, const Response *response)
{
	job->failure.n = 0;
	job->retry_after = response->retry_after;
	buf_printf(&job->failure,
		   "the page needs %.*s: ", FMT(str_upto(url_text(&load->url), 200)));
	if (response->error)
		buf_add(&job->failure, str_of(response->detail));
	else
		buf_printf(&job->failure, "status %d", response->status);
}

static void warn_of_robots(Relay *relay, const Url *url)
{
	if (!map_get(&relay->warned, url_origin(url)))
		report("robots.txt disallows %.*s, so pages are rendered without it",
		       FMT(url_text(url)));
	map_put(&relay->warned, url_origin(url), relay);
}

static void on_response(void *context, const Response *response)
{
	Load *load = context;
	bool temporary = is_temporary_failure(response);
	Answer answer = {.status = response->status,
			 .headers = response->raw_headers,
			 .body = response->body,
			 .cacheable = load->key.n && response->status == 200};
	if (load->key.n && !temporary && !response->error)
		cache_put(&load->relay->cache, buf_str(&load->key), &answer);
	for (size_t i = 0; i < load->waiters.n; i++) {
		RenderJob *job = load->waiters.at[i].job;
		if (temporary && (response->ours || is_essential(load, job)))
			note_failure(job, load, response);
		if (str_eq(str_of(response->error), S("robots")) && is_essential(load, job))
			warn_of_robots(load->relay, &load->url);
		job->had_data |= load->type == RESOURCE_DATA;
		if (response->error)
			request_refuse(job->tab, load->waiters.at[i].id);
		else
			request_answer(job->tab, load->waiters.at[i].id, &answer);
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
	CallerRequest request = {
		.url = asked->url,
		.typed = job->typed,
		.method = str_eq(asked->method, S("HEAD")) ? S("GET") : asked->method,
		.data = asked->data,
		.content_type = asked->content_type,
		.headers = asked->headers,
		.public_only = meta_is(job->record.field[F_META], "public-only", "1"),
		.own_cookies = true,
		.listen = asked->type == RESOURCE_EVENTS ? LISTENING_TIME : 0,
		.on_response = on_response,
	};
	Buf scratch = {0};
	bool shared = asked->type == RESOURCE_SCRIPT || asked->type == RESOURCE_STYLE;
	Str key = shared ? cache_key(&scratch, &request) : S("");
	const Answer *kept = cache_get(&relay->cache, key);
	Load *load = map_get(&relay->shared, key);
	if (kept)
		request_answer(job->tab, asked->id, kept);
	else if (load || (load = load_start(relay, &request, asked->type, key)))
		PUSH(load->waiters, (Waiter){job, str_dup(str_of(asked->id))});
	else
		request_refuse(job->tab, asked->id);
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
		bool never_sent = !load->request->transfer &&
				  (!job->had_data || clock_steady() - load->asked > LONG_WAIT);
		if (is_essential(load, job) && (load->type == RESOURCE_SCRIPT || never_sent))
			note_failure(job, load, &late);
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
