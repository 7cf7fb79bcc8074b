/* Whether the first job of an origin is requested, refused, handed back or left to wait. */
#include "fetch/internal.h"

#include "base/error.h"
#include "record/status.h"
#include "url/address.h"

#define LONGEST_REST MICROS(5 * SECOND)

static bool robots_forbid_all(const Origin *origin, Micros now)
{
	return origin->expires > now && status_passing(origin->robots_status);
}

/* Fills in why the job may not be requested, if there is a reason. */
static bool is_refused(Fetcher *fetcher, Job *job, Response *refusal)
{
	const Origin *origin = job->origin;
	if (fetcher->client.public_only && host_is_private(url_host(&job->url))) {
		*refusal = (Response){.error = "private",
				      .detail = "the host's address is not public"};
	} else if (url_text(&job->url).n > URL_LIMIT) {
		*refusal = (Response){.error = "url", .detail = "the URL is over 8 KiB"};
	} else if (job->kind == JOB_ROBOTS) {
		return false;
	} else if (origin->refused_until > fetcher->now) {
		*refusal = (Response){.error = origin->error,
				      .detail = origin->detail,
				      .gave_up = origin->gave_up};
	} else if (robots_forbid_all(origin, fetcher->now)) {
		/* A bare URL cannot come back later, and waiting for it might never end. */
		*refusal =
			(Response){.error = "robots",
				   .detail = "robots.txt keeps failing, so nothing may be fetched"};
		return job->kind == JOB_BARE && origin_waits_long(origin);
	} else if (origin->expires > fetcher->now && origin->robots && !job->allowed) {
		*refusal = (Response){.error = "robots", .detail = "robots.txt disallows it"};
		job->allowed = robots_allow(origin->robots, url_target(&job->url));
		return !job->allowed;
	} else {
		return false;
	}
	return true;
}

/* Why the origin may not be asked before `until`; NULL if it may. */
static const char *origin_hold(const Origin *origin, Micros now, Micros *until)
{
	bool robots = robots_forbid_all(origin, now);
	*until = robots ? origin->expires : origin->probe_at;
	return robots ? "robots" : *until > now ? "host-down" : NULL;
}

/* Why a job record should not wait for its host's turn; NULL if it should. */
static const char *host_hold(const Job *job, Micros now)
{
	const Pace *pace = &job->origin->host->pace;
	if (pace->rest_until > now + LONGEST_REST)
		return "rest";
	return pace_due(pace) > MAX(job->in_patience.key, now) ? "rate" : NULL;
}

/* Otherwise a list of URLs would seem to hang. */
static void report_rest(Host *host, Micros now)
{
	Micros rest = host->pace.rest_until - now;
	if (rest > LONGEST_REST && !host->rest_reported)
		report("%s asks for a rest of %lld s; its URLs wait", host->name,
		       (long long)((millis_of(rest) + SECOND / 2) / SECOND));
	host->rest_reported = rest > LONGEST_REST;
}

/* Ends the job if it needs no request, or is to be handed back. */
static bool dismiss(Fetcher *fetcher, Job *job)
{
	Response refusal;
	if (is_refused(fetcher, job, &refusal)) {
		schedule_remove(fetcher, job);
		finish_job(fetcher, job, &refusal);
		return true;
	}
	if (job->kind != JOB_RECORD)
		return false;
	Micros until;
	const char *reason = origin_hold(job->origin, fetcher->now, &until);
	if (!reason && !(reason = host_hold(job, fetcher->now)))
		return false;
	schedule_remove(fetcher, job);
	finish_untried(fetcher, job, MAX(until, pace_due(&job->origin->host->pace)), reason);
	return true;
}

Job *triage(Fetcher *fetcher, Origin *origin, Micros *wake)
{
	Job *job;
	while ((job = heap_first(&origin->queue)) && dismiss(fetcher, job))
		continue;
	if (!job || job->kind == JOB_ROBOTS)
		return job;
	if (job->kind == JOB_BARE)
		report_rest(origin->host, fetcher->now);

	Micros until;
	if (origin_hold(origin, fetcher->now, &until)) {
		*wake = MIN(*wake, until);
		return NULL;
	}
	if (fetcher->agent.n && origin->expires <= fetcher->now) {
		if (!origin->asking)
			schedule_add(fetcher, job_for_robots(job));
		origin->asking = true;
		return NULL;
	}
	/* An origin that has failed gets one probe at a time. */
	return origin->failures && origin->in_flight ? NULL : job;
}
