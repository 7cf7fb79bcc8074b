#include "fetch/queue/finish.h"

#include "fetch/queue/host_records.h"
#include "fetch/queue/job_output.h"
#include "fetch/queue/origin.h"
#include "fetch/queue/queue.h"
#include "record/meta.h"

enum { MOST_REPEATS = 5, REPEATS_OVER_HTTP_2 = 1 };
enum { MOST_HOPS = 20, MOST_ROBOTS_HOPS = 5 /* RFC 9309, 2.3.1.2 */ };

static void discard(Fetcher *fetcher, Job *job)
{
	if (job->kind == JOB_ROBOTS) {
		job->robots_origin->awaits_robots = false;
		queue_review_now(fetcher, job->robots_origin->host);
	} else {
		fetcher->unfinished--;
	}
	heap_remove(&fetcher->deadlines, &job->in_deadlines);
	job_free(job);
}

void finish_job(Fetcher *fetcher, Job *job, const Response *response)
{
	if (job->kind == JOB_ROBOTS) {
		bool answer = origin_learn_robots(job->robots_origin, response, fetcher->agent,
						  fetcher->now);
		host_record_print(job->robots_origin, answer ? &response->body : NULL, fetcher->now,
				  fetcher->out);
	} else if (job->kind == JOB_CALLER) {
		/* Later jobs, in this process or the next, should know of a rest that it met. */
		host_record_print(job->origin, NULL, fetcher->now, fetcher->out);
		if (job->on_response)
			job->on_response(job->context, response);
	} else {
		if (job->kind == JOB_RECORD && job->origin)
			host_record_print(job->origin, NULL, fetcher->now, fetcher->out);
		job_print_page(job, response, fetcher->out, &fetcher->scratch);
	}
	discard(fetcher, job);
}

void finish_untried(Fetcher *fetcher, Job *job, Micros until, const char *reason)
{
	if (job->kind == JOB_RECORD) {
		if (job->origin)
			host_record_print(job->origin, NULL, fetcher->now, fetcher->out);
		job_print_again(job, MAX(until, fetcher->now) - fetcher->now, reason, fetcher->out,
				&fetcher->scratch);
	}
	fetcher->left += job->kind == JOB_BARE;
	discard(fetcher, job);
}

void finish_or_queue(Fetcher *fetcher, Job *job)
{
	if (fetcher->stopping && !queue_serves_caller(job))
		finish_untried(fetcher, job, 0, "stopped");
	else
		queue_add(fetcher, job);
}

static bool follows_redirects(const Fetcher *fetcher, const Job *job)
{
	if (job->kind == JOB_ROBOTS)
		return job->hops < MOST_ROBOTS_HOPS;
	return job->outside_crawl && opt_has(fetcher->client.options, OPT_LOCATION);
}

void finish_transfer(Fetcher *fetcher, Job *job)
{
	job->transfer = NULL;
	slot_release(&job->slot);
	job->origin->in_flight--;
	job->origin->host->in_flight--;
	queue_review_now(fetcher, job->origin->host);
}

static void learn_speed(Host *host, const Job *job, const Response *response, Micros now)
{
	host->waiting_since = now;
	if (response->elapsed > SLOW_ANSWER)
		host->speed = SPEED_SLOW;
	/* A proxy may serve robots.txt at once for an application that is slow. */
	else if (job->kind != JOB_ROBOTS)
		host->speed = SPEED_QUICK;
}

/* The site is not to blame, so nothing is learned of it and the job costs no try. */
static void finish_our_fault(Fetcher *fetcher, Job *job, const Response *response)
{
	if (!fetcher->fault)
		fetcher->fault = str_dup(str_of(response->detail));
	if (job->kind == JOB_CALLER)
		finish_job(fetcher, job, response);
	else
		finish_untried(fetcher, job, 0, "fault");
}

void finish_request(Fetcher *fetcher, Job *job, const Response *response)
{
	Origin *origin = job->origin;
	Host *host = origin->host;
	finish_transfer(fetcher, job);
	if (response->ours) {
		finish_our_fault(fetcher, job, response);
		return;
	}
	learn_speed(host, job, response, fetcher->now);
	pace_learn(&host->pace, response->status, response->started, fetcher->now);
	/* A link check does not wait out a long rest, and so gives up on a host that turns it away.
	 */
	if (meta_is(job_meta(job), "follow", "0") && !meta_has(job_meta(job), "probe"))
		pace_rest_if_refusing(&host->pace, fetcher->now);
	if (response->retry_after)
		pace_rest(&host->pace, fetcher->now + MICROS(response->retry_after));

	/* libcurl does not always say that a server has asked for HTTP/1.1, so that is tried. */
	if (response->unanswered && job->url.https && job->repeats == REPEATS_OVER_HTTP_2)
		client_add_quirk(&fetcher->client, &job->url, QUIRK_HTTP_1);
	if (response->resumable || (response->unanswered && job->repeats++ < MOST_REPEATS) ||
	    job_drop_conditions(job, response)) {
		finish_or_queue(fetcher, job);
		return;
	}
	Response outcome = *response;
	if (job->kind == JOB_RECORD)
		origin_count(origin, response, job_meta(job));
	if (job->kind != JOB_ROBOTS) {
		origin_learn(origin, response, fetcher->now);
		outcome.gave_up =
			response->error && origin->gave_up && origin->refused_until > fetcher->now;
	}
	if (follows_redirects(fetcher, job) && job_redirect(job, response)) {
		if (job->hops <= MOST_HOPS) {
			finish_or_queue(fetcher, job);
			return;
		}
		outcome = (Response){.error = "redirects", .detail = "more than 20 redirects"};
	}
	finish_job(fetcher, job, &outcome);
}

static int by_place_in_queue(const void *a, const void *b)
{
	const Job *const *first = a, *const *second = b;
	return heap_before(&(*first)->in_queue, &(*second)->in_queue) ? -1 : 1;
}

static bool hand_back_all(void *value, void *fetcher)
{
	Host *host = value;
	queue_review_now(fetcher, host);
	for (Origin *origin = host->origins; origin; origin = origin->next) {
		ARRAY(Job *) jobs = {0};
		for (size_t i = 0; i < origin->queue.n; i++)
			if (!queue_serves_caller(origin->queue.at[i]->member))
				PUSH(jobs, origin->queue.at[i]->member);
		if (jobs.n)
			qsort(jobs.at, jobs.n, sizeof(Job *), by_place_in_queue);
		for (size_t i = 0; i < jobs.n; i++) {
			queue_remove(fetcher, jobs.at[i]);
			finish_untried(fetcher, jobs.at[i], 0, "stopped");
		}
		free(jobs.at);
	}
	return false;
}

void finish_all_waiting(Fetcher *fetcher)
{
	map_sweep(&fetcher->hosts, hand_back_all, fetcher);
}
