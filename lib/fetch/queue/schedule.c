#include "fetch/queue/schedule.h"

#include "fetch/queue/finish.h"
#include "fetch/queue/queue.h"
#include "fetch/queue/triage.h"

#define IDLE_LIFE MICROS(MINUTE)
enum { LOOPBACK_CONNECTIONS = 16, LOCAL_FILES = 8 };

static bool host_has_slot(const Fetcher *fetcher, const Host *host)
{
	const Limits *limits = &fetcher->limits;
	Str name = url_host(&host->next_job->url);
	if (host->lane != LANE_CALLER && map_get(&fetcher->paused, name))
		return false;
	/* Requests that connect at once would be sent at once, however they were started. */
	if (host->unsent && pace_interval(&host->pace))
		return false;
	if (host->local)
		return host->in_flight < LOCAL_FILES;
	if (limits->per_host > 0)
		return host->in_flight < limits->per_host;
	if (!host->loopback)
		return host->in_flight < fetcher->defaults.per_host;
	return limits->jobs > 0 || host->in_flight < LOOPBACK_CONNECTIONS;
}

static Lane lane_of(const Host *host, const Job *job, Micros now)
{
	/* A caller's request on another host may wait for a robots.txt that redirects here. */
	if (queue_serves_caller(job) || (job->kind == JOB_ROBOTS && job->hops))
		return LANE_CALLER;
	if (host->speed == SPEED_UNKNOWN && !host->in_flight)
		return LANE_UNTRIED;
	bool hangs = host->in_flight && now - host->waiting_since > SLOW_ANSWER;
	return host->speed == SPEED_QUICK && !hangs ? LANE_QUICK : LANE_SLOW;
}

static bool has_work(const Host *host)
{
	for (const Origin *origin = host->origins; origin; origin = origin->next)
		if (origin->queue.n || origin->in_flight || origin->awaits_robots)
			return true;
	return false;
}

static void review(Fetcher *fetcher, Host *host)
{
	heap_remove(&fetcher->timers, &host->in_timers);
	heap_remove(&fetcher->slots.lanes[host->lane], &host->in_ready);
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
	if (best && (host->lane = lane_of(host, best, fetcher->now)) == LANE_QUICK)
		slots_reserve(&fetcher->slots, fetcher->now);
	if (best && host_has_slot(fetcher, host)) {
		if (due <= fetcher->now)
			heap_put(&fetcher->slots.lanes[host->lane], &host->in_ready, host,
				 host->in_flight, host->turn);
		else
			wake = MIN(wake, due);
	} else if (!best && !host->in_timers.place) {
		if ((host->idle = !has_work(host)))
			wake = MAX(fetcher->now + IDLE_LIFE, due);
	}
	queue_review_at(fetcher, host, wake);
}

static void on_sent(void *fetcher, void *owner)
{
	Host *host = ((Job *)owner)->origin->host;
	host->unsent--;
	host->pace.last_sent = clock_steady_micros();
	if (pace_interval(&host->pace))
		queue_review_now(fetcher, host);
}

static void start(Fetcher *fetcher, Job *job)
{
	Host *host = job->origin->host;
	queue_remove(fetcher, job);
	queue_review_now(fetcher, host);
	job->origin->in_flight++;
	if (!host->in_flight++)
		host->waiting_since = fetcher->now;
	slots_take(&fetcher->slots, &job->slot, host->lane, fetcher->now);
	host->unsent++;
	/* The page that waits for a robots.txt follows it at once, while the connection is open. */
	if (job->kind != JOB_ROBOTS)
		host->turn = fetcher->counter++;
	host->pace.last_sent = clock_steady_micros();
	fetcher->next_start = host->pace.last_sent + interval_of_rate(fetcher->limits.total_rate);

	Request request = job_request(job);
	request.public_only |= fetcher->client.public_only;
	request.is_first = host->speed == SPEED_UNKNOWN;
	request.is_last = job->kind != JOB_ROBOTS && !job->origin->queue.n;
	request.context = fetcher;
	request.on_sent = on_sent;
	job->transfer = transfer_start(&fetcher->transfers, &request);
}

static void stop_waiting(Fetcher *fetcher, Job *job)
{
	const Origin *origin = job->origin;
	queue_remove(fetcher, job);
	queue_review_now(fetcher, origin->host);
	if (job->transfer) {
		transfer_abort(&fetcher->transfers, job->transfer);
		finish_transfer(fetcher, job);
	}
	finish_untried(fetcher, job, pace_due(&origin->host->pace),
		       origin->awaits_robots ? "robots"
		       : origin->failures    ? "host-down"
					     : "rate");
}

/* When the total rate and the reader of the output allow the next request. */
static Micros start_due(const Fetcher *fetcher)
{
	if (reader_is_behind(fetcher))
		return NEVER;
	return fetcher->limits.total_rate > 0 ? fetcher->next_start : 0;
}

static bool start_next(Fetcher *fetcher)
{
	Lane lane = slots_choose(&fetcher->slots, fetcher->now);
	if (lane == LANE_COUNT || start_due(fetcher) > fetcher->now)
		return false;
	const Host *host = heap_first(&fetcher->slots.lanes[lane]);
	start(fetcher, host->next_job);
	return true;
}

void schedule_run(Fetcher *fetcher)
{
	for (;;) {
		if (heap_least(&fetcher->deadlines) <= fetcher->now)
			stop_waiting(fetcher, heap_first(&fetcher->deadlines));
		else if (heap_least(&fetcher->timers) <= fetcher->now)
			review(fetcher, heap_first(&fetcher->timers));
		else if (!start_next(fetcher))
			return;
	}
}

Micros schedule_due(const Fetcher *fetcher)
{
	Micros due = MIN(heap_least(&fetcher->timers), heap_least(&fetcher->deadlines));
	Micros slot_due = slots_due(&fetcher->slots, fetcher->now);
	return MIN(due, MAX(slot_due, start_due(fetcher)));
}
