#include "fetch/queue/queue.h"

#define LONGEST_WAIT MICROS(30 * SECOND)

void queue_review_at(Fetcher *fetcher, Host *host, Micros when)
{
	if (when < (host->in_timers.place ? host->in_timers.key : NEVER))
		heap_put(&fetcher->timers, &host->in_timers, host, when, host->turn);
}

void queue_review_now(Fetcher *fetcher, Host *host)
{
	host->idle = false;
	queue_review_at(fetcher, host, 0);
}

void queue_apply_rate(const Fetcher *fetcher, Host *host)
{
	double rate = fetcher->limits.rate;
	host->pace.rated = interval_of_rate(host->local      ? 0
					    : rate >= 0      ? rate
					    : host->loopback ? 0
							     : fetcher->defaults.rate);
}

static Origin *origin_on_host(Fetcher *fetcher, const Url *url, Str name)
{
	Host *host = map_get(&fetcher->hosts, name);
	if (!host) {
		host = host_new(name);
		host->turn = fetcher->counter++;
		map_put(&fetcher->hosts, name, host);
	}
	queue_apply_rate(fetcher, host);
	queue_review_now(fetcher, host);
	return host_origin(host, url_origin(url));
}

Origin *queue_origin(Fetcher *fetcher, const Url *url)
{
	return origin_on_host(fetcher, url, url_host(url));
}

void queue_add(Fetcher *fetcher, Job *job)
{
	bool local = local_site_of(&fetcher->client.local, &job->url);
	job->origin = origin_on_host(fetcher, &job->url, local ? LOCAL_HOST : url_host(&job->url));
	heap_put(&job->origin->queue, &job->in_queue, job, -job->priority, job->order);
	job->origin->host->callers += job->kind == JOB_CALLER;
	if (job->kind == JOB_RECORD) {
		job->origin->recorded = true;
		heap_put(&fetcher->deadlines, &job->in_deadlines, job,
			 clock_steady_micros() + LONGEST_WAIT, job->order);
	}
}

void queue_remove(Fetcher *fetcher, Job *job)
{
	job->origin->host->callers -= job->kind == JOB_CALLER && job->in_queue.place;
	heap_remove(&job->origin->queue, &job->in_queue);
	heap_remove(&fetcher->deadlines, &job->in_deadlines);
}

bool queue_serves_caller(const Job *job)
{
	return job->kind == JOB_CALLER ||
	       (job->kind == JOB_ROBOTS && job->robots_origin->host->callers);
}
