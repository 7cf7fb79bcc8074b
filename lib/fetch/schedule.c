#include "fetch/schedule.h"

#include "fetch/finish.h"
#include "fetch/queue.h"
#include "fetch/triage.h"
#include "record/meta.h"

#define IDLE_LIFE MICROS(MINUTE)
enum { LOOPBACK_CONNECTIONS = 16 };

static bool host_has_slot(const Fetcher *fetcher, const Host *host)
{
	const Limits *limits = &fetcher->limits;
	/* Requests that connect at once would be sent at once, however they were started. */
	if (host->unsent && pace_interval(&host->pace))
		return false;
	if (limits->per_host > 0)
		return host->in_flight < limits->per_host;
	if (!host->loopback)
		return host->in_flight < fetcher->defaults.per_host;
	return limits->jobs > 0 || host->in_flight < LOOPBACK_CONNECTIONS;
}

static bool fetcher_has_slot(const Fetcher *fetcher)
{
	int in_flight = fetcher->client.loop.added;
	return in_flight <
		       (fetcher->limits.jobs > 0 ? fetcher->limits.jobs : fetcher->defaults.jobs) &&
	       in_flight < fetcher->client.capacity;
}

static bool has_work(const Host *host)
{
	for (const Origin *origin = host->origins; origin; origin = origin->next)
		if (origin->queue.n || origin->in_flight || origin->asking)
			return true;
	return false;
}

static void review(Fetcher *fetcher, Host *host)
{
	heap_remove(&fetcher->timers, &host->in_timers);
	heap_remove(&fetcher->ready, &host->in_ready);
	if (host->idle) {
		host_free(map_take(&fetcher->hosts, str_of(host->name)));
		return;
	}
	queue_apply_rate(fetcher, host);
	Micros wake = NEVER, due = pace_due(&host->pace);
	Job *best = NULL;
	for (Origin *origin = host->origins; origin; origin = origin->next) {
		Job *job = triage(fetcher, origin, &wake);
		if (job && (!best || heap_before(&job->in_queue, &best->in_queue)))
			best = job;
	}
	host->next_job = best;
	if (best && host_has_slot(fetcher, host)) {
		if (due <= fetcher->now)
			heap_put(&fetcher->ready, &host->in_ready, host, host->in_flight,
				 host->turn);
		else
			wake = MIN(wake, due);
	} else if (!best && !host->in_timers.place) {
		if ((host->idle = !has_work(host)))
			wake = MAX(fetcher->now + IDLE_LIFE, due);
	}
	queue_wake(fetcher, host, wake);
}

static void on_sent(void *fetcher, void *owner)
{
	Host *host = ((Job *)owner)->origin->host;
	host->unsent--;
	host->pace.last_sent = clock_steady_micros();
	if (pace_interval(&host->pace))
		queue_touch(fetcher, host);
}

static Want want_of(const Job *job)
{
	if (job->kind == JOB_ROBOTS)
		return WANT_ROBOTS;
	if (job->kind == JOB_CALLER || meta_is(job_meta(job), "probe", "1"))
		return WANT_ANY;
	return meta_is(job_meta(job), "follow", "0") ? WANT_STATUS : WANT_BODY;
}

static void start(Fetcher *fetcher, Job *job)
{
	Host *host = job->origin->host;
	queue_remove(fetcher, job);
	queue_touch(fetcher, host);
	job->origin->in_flight++;
	host->in_flight++;
	host->unsent++;
	host->turn = fetcher->counter++;
	host->pace.last_sent = clock_steady_micros();
	fetcher->next_start = host->pace.last_sent + interval_of_rate(fetcher->limits.total_rate);

	Request request = {
		.url = &job->url,
		.typed = &job->typed,
		.payload = &job->payload,
		.headers = buf_str(&job->headers),
		.public_only = job->public_only || fetcher->client.public_only,
		.want = want_of(job),
		.owner = job,
		.context = fetcher,
		.on_sent = on_sent,
	};
	job->transfer = fetcher->spare.n ? fetcher->spare.at[--fetcher->spare.n]
					 : transfer_new(&fetcher->client);
	transfer_start(job->transfer, &request);
}

static void lose_patience(Fetcher *fetcher, Job *job)
{
	Origin *origin = job->origin;
	queue_remove(fetcher, job);
	queue_touch(fetcher, origin->host);
	if (job->transfer) {
		transfer_abort(job->transfer);
		transfer_clear(job->transfer);
		transfer_free(job->transfer);
		origin->in_flight--;
		origin->host->in_flight--;
	}
	finish_untried(fetcher, job, pace_due(&origin->host->pace),
		       origin->asking     ? "robots"
		       : origin->failures ? "host-down"
					  : "rate");
}

static Micros start_due(const Fetcher *fetcher)
{
	if (!fetcher->ready.n || !fetcher_has_slot(fetcher) || backed_up(fetcher))
		return NEVER;
	return fetcher->limits.total_rate > 0 ? fetcher->next_start : 0;
}

void schedule_run(Fetcher *fetcher)
{
	for (;;) {
		if (heap_least(&fetcher->patience) <= fetcher->now)
			lose_patience(fetcher, heap_first(&fetcher->patience));
		else if (heap_least(&fetcher->timers) <= fetcher->now)
			review(fetcher, heap_first(&fetcher->timers));
		else if (start_due(fetcher) <= fetcher->now)
			start(fetcher, ((const Host *)heap_first(&fetcher->ready))->next_job);
		else
			return;
	}
}

Micros schedule_due(const Fetcher *fetcher)
{
	Micros due = MIN(heap_least(&fetcher->timers), heap_least(&fetcher->patience));
	return MIN(due, start_due(fetcher));
}
