#include "fetch/fetcher.h"

#include "base/error.h"
#include "fetch/queue/finish.h"
#include "fetch/queue/host_records.h"
#include "fetch/queue/queue.h"
#include "fetch/queue/schedule.h"
#include "record/meta.h"

enum { MOST_WAITING = 16384, WAITING_BEHIND_EACH = 32 };

/* An option wins over a host record's META, which wins over what was known before. */
static void take_limit(const Fetcher *fetcher, double *limit, OptionId id, Str meta)
{
	const Options *options = fetcher->client.options;
	*limit = opt_has(options, id) ? opt_number(options, id)
				      : meta_number(meta, option_table[id].name, *limit);
}

static void take_limits(Fetcher *fetcher, Str meta)
{
	take_limit(fetcher, &fetcher->limits.jobs, OPT_JOBS, meta);
	take_limit(fetcher, &fetcher->limits.per_host, OPT_PER_HOST, meta);
	take_limit(fetcher, &fetcher->limits.rate, OPT_RATE, meta);
	take_limit(fetcher, &fetcher->limits.total_rate, OPT_TOTAL_RATE, meta);
	double jobs = fetcher->limits.jobs;
	fetcher->slots.elastic = jobs <= 0;
	fetcher->slots.limit =
		(int64_t)MIN(MAX(jobs > 0 ? jobs : fetcher->defaults.jobs, 1), INT32_MAX);
	fetcher->client.public_only |= meta_is(meta, "public-only", "1");
}

Fetcher *fetcher_open(const Options *options, Buf *out)
{
	Fetcher *fetcher = mem_new(sizeof *fetcher);
	if (!client_open(&fetcher->client, options)) {
		fetcher_close(fetcher);
		return NULL;
	}
	fetcher->out = out;
	fetcher->transfers.client = &fetcher->client;
	fetcher->slots.capacity = fetcher->client.capacity;
	if (!opt_has(options, OPT_NO_ROBOTS))
		fetcher->agent = robots_token(fetcher->client.user_agent);
	fetcher->limits = (Limits){-1, -1, -1, -1};
	fetcher->defaults = (Limits){.jobs = opt_number(options, OPT_JOBS),
				     .per_host = opt_number(options, OPT_PER_HOST),
				     .rate = opt_number(options, OPT_RATE)};
	take_limits(fetcher, S(""));
	return fetcher;
}

static void save_cookies(Fetcher *fetcher)
{
	bool saved = cookies_save(&fetcher->client.cookies);
	if (!saved && !fetcher->cookies_lost)
		report("%s", failure());
	fetcher->cookies_lost = !saved;
}

static void release_host(void *host)
{
	host_free(host);
}

bool fetcher_close(Fetcher *fetcher)
{
	fetcher_stop(fetcher);
	if (cookies_due(&fetcher->client.cookies) != NEVER || fetcher->cookies_lost)
		save_cookies(fetcher);
	bool ok = !fetcher->cookies_lost;
	transfer_pool_free(&fetcher->transfers);
	client_close(&fetcher->client);
	map_free(&fetcher->hosts, release_host);
	map_free(&fetcher->paused, NULL);
	free(fetcher->fault);
	free(fetcher->timers.at);
	slots_free(&fetcher->slots);
	free(fetcher->deadlines.at);
	buf_free(&fetcher->scratch);
	free(fetcher);
	return ok;
}

static void add(Fetcher *fetcher, Job *job)
{
	fetcher->unfinished++;
	job->order = fetcher->counter++;
	if (url_text(&job->url).n)
		finish_or_queue(fetcher, job);
	else
		finish_job(fetcher, job, &(Response){.error = "url", .detail = failure()});
}

void fetcher_add_url(Fetcher *fetcher, const Url *url)
{
	add(fetcher, job_of_url(url));
}

void fetcher_add_job(Fetcher *fetcher, const Record *job)
{
	if (!fetcher->warned_of_credentials && credentials_are_unused(&fetcher->client.credentials))
		report("jobs get no credentials or headers until --auth-origin says where they may go");
	fetcher->warned_of_credentials = true;
	add(fetcher, job_of_record(job));
}

bool fetcher_add_host(Fetcher *fetcher, const Record *host)
{
	Url url = {0};
	bool ok = url_parse(&url, host->field[F_HOST_ORIGIN], NULL, S("")) ||
		  fail("host record's origin: %s", failure());
	if (ok) {
		take_limits(fetcher, host->field[F_HOST_META]);
		host_record_read(queue_origin(fetcher, &url), host, fetcher->agent,
				 clock_steady_micros());
	}
	url_free(&url);
	return ok;
}

Job *fetcher_request(Fetcher *fetcher, const CallerRequest *request)
{
	Job *job = job_of_caller(request->url, request->headers);
	job->head = str_eq(request->method, S("HEAD"));
	if (!post_make(&job->post, job->head ? S("GET") : request->method, request->data,
		       request->content_type, &job->post_text)) {
		failure_set("the request has %s", failure());
		job_free(job);
		return NULL;
	}
	if (request->typed)
		url_copy(&job->typed, request->typed);
	job->public_only = request->public_only;
	job->own_cookies = request->own_cookies;
	job->listen = request->listen;
	job->on_response = request->on_response;
	job->context = request->context;
	add(fetcher, job);
	return job;
}

bool fetcher_is_sending(const Job *job)
{
	return job->transfer;
}

/* The job is freed in the next step, since its own callback may be what cancels it. */
void fetcher_cancel(Fetcher *fetcher, Job *job)
{
	job->on_response = NULL;
	heap_put(&fetcher->deadlines, &job->in_deadlines, job, 0, job->order);
}

bool fetcher_use_cookies(Fetcher *fetcher)
{
	return cookies_turn_on(&fetcher->client.cookies, fetcher->client.share);
}

void fetcher_list_cookies(const Fetcher *fetcher, Buf *out)
{
	cookies_list(&fetcher->client.cookies, out);
}

bool fetcher_add_cookie(Fetcher *fetcher, Str line)
{
	fetcher->client.cookies.changed = true;
	return cookies_add(&fetcher->client.cookies, line);
}

bool fetcher_has_room(const Fetcher *fetcher)
{
	/* The jobs of slow hosts must not keep those of the others unread. */
	size_t in_flight = (size_t)fetcher->client.loop.added;
	return fetcher->unfinished < MOST_WAITING + WAITING_BEHIND_EACH * in_flight &&
	       !reader_is_behind(fetcher);
}

int fetcher_fd(const Fetcher *fetcher)
{
	return fetcher->client.loop.fd;
}

Micros fetcher_timeout(const Fetcher *fetcher)
{
	const Client *client = &fetcher->client;
	Micros due = schedule_due(fetcher);
	if (!reader_is_behind(fetcher))
		due = MIN(due, transfer_pool_due(&fetcher->transfers));
	due = MIN(MIN(due, client->loop.due), cookies_due(&client->cookies));
	Micros now = clock_steady_micros();
	return due == NEVER ? NEVER : MAX(due, now) - now;
}

void fetcher_step(Fetcher *fetcher)
{
	Client *client = &fetcher->client;
	loop_run(&client->loop);
	fetcher->now = clock_steady_micros();

	/* While the reader is behind, ended transfers keep their bodies, which spill to disk. */
	void *job;
	Response response;
	for (Transfer *transfer;
	     !reader_is_behind(fetcher) &&
	     (transfer = transfer_take(&fetcher->transfers, &job, &response));) {
		finish_request(fetcher, job, &response);
		transfer_release(&fetcher->transfers, transfer);
	}
	if (fetcher->fault)
		fetcher_stop(fetcher);
	if (cookies_due(&client->cookies) <= fetcher->now)
		save_cookies(fetcher);
	schedule_run(fetcher);
	loop_tick(&client->loop);
}

bool fetcher_is_idle(const Fetcher *fetcher)
{
	return !fetcher->unfinished && !fetcher->client.loop.added;
}

void fetcher_stop(Fetcher *fetcher)
{
	fetcher->now = clock_steady_micros();
	if (fetcher->stopping)
		return;
	fetcher->stopping = fetcher->transfers.stopping = true;
	finish_all_waiting(fetcher);
}

void fetcher_pause(Fetcher *fetcher, bool paused)
{
	fetcher->slots.paused = paused;
}

void fetcher_pause_host(Fetcher *fetcher, Str name, bool paused)
{
	if (paused)
		map_put(&fetcher->paused, name, fetcher);
	else
		map_take(&fetcher->paused, name);
	Host *hosts[] = {map_get(&fetcher->hosts, name), map_get(&fetcher->hosts, LOCAL_HOST)};
	for (size_t i = 0; i < COUNT(hosts); i++)
		if (hosts[i])
			queue_review_now(fetcher, hosts[i]);
}

const char *fetcher_fault(const Fetcher *fetcher)
{
	return fetcher->fault;
}

size_t fetcher_left(const Fetcher *fetcher)
{
	return fetcher->left;
}
