#include "fetch/queue/triage.h"

#include "base/error.h"
#include "fetch/queue/finish.h"
#include "fetch/queue/origin.h"
#include "fetch/queue/queue.h"
#include "http/status.h"
#include "record/meta.h"
#include "url/address.h"

#define LONGEST_REST MICROS(5 * SECOND)

static bool robots_forbid_all(const Origin *origin, Micros now)
{
	return origin->expires > now && status_temporary(origin->robots_status);
}

static Response refusal(const char *error, const char *detail)
{
	return (Response){.error = error, .detail = detail};
}

/*
 * Whether the job is handed back while its origin is down, for swim-next to probe. Where --local
 * has a part of the origin, the folder would answer every probe, and the job would never end.
 */
static bool returns_if_down(const Fetcher *fetcher, const Job *job)
{
	return job->kind == JOB_RECORD &&
	       !local_sites_share_origin(&fetcher->client.local, &job->url);
}

static Response robots_refusal(const Fetcher *fetcher, Job *job)
{
	Micros now = fetcher->now;
	const Origin *origin = job->origin;
	/* A bare URL cannot come back later, and waiting for it might never end. */
	if (robots_forbid_all(origin, now) && !returns_if_down(fetcher, job) &&
	    origin_waits_long(origin))
		return refusal("robots", "robots.txt keeps failing, so nothing may be fetched");
	if (job->allowed || origin->expires <= now || !origin->robots)
		return refusal(NULL, NULL);
	job->allowed = robots_allow(origin->robots, url_target(&job->url));
	return refusal(job->allowed ? NULL : "robots", "robots.txt disallows it");
}

/* The page of a job that may not be requested; it has no error if the job may. */
static Response refusal_of(const Fetcher *fetcher, Job *job)
{
	const Origin *origin = job->origin;
	bool public_only = fetcher->client.public_only || job->public_only;
	if (public_only && !origin->host->local && host_is_private(url_host(&job->url)))
		return refusal("private", "the host's address is not public");
	if (url_text(&job->url).n > URL_LIMIT)
		return refusal("url", "the URL is over 8 KiB");
	if (job->kind == JOB_ROBOTS)
		return refusal(NULL, NULL);
	if (job->kind == JOB_RECORD && meta_is(job_meta(job), "logout", "1") &&
	    opt_with(fetcher->client.options, COOKIES))
		return refusal("logout", "it would end the session; see --follow-logout");
	if (job->kind == JOB_CALLER && fetcher->fault)
		return (Response){.error = "network", .detail = fetcher->fault, .ours = true};
	if (origin->refused_until > fetcher->now &&
	    (public_only || strcmp(origin->error, "private") != 0))
		return (Response){.error = origin->error,
				  .detail = origin->detail,
				  .gave_up = origin->gave_up};
	return robots_refusal(fetcher, job);
}

/* Why the origin may not be asked before `until`; NULL if it may. */
static const char *origin_wait_reason(const Origin *origin, Micros now, Micros *until)
{
	bool robots = robots_forbid_all(origin, now);
	*until = robots ? origin->expires : origin->probe_at;
	return robots ? "robots" : *until > now ? "host-down" : NULL;
}

/* Why a job record should not wait for its host's turn; NULL if it should. */
static const char *host_wait_reason(const Job *job, Micros now)
{
	const Pace *pace = &job->origin->host->pace;
	if (pace->rest_until > now + LONGEST_REST)
		return "rest";
	return pace_due(pace) > MAX(job->in_deadlines.key, now) ? "rate" : NULL;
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
static bool end_without_request(Fetcher *fetcher, Job *job)
{
	Response refused = refusal_of(fetcher, job);
	if (refused.error) {
		queue_remove(fetcher, job);
		finish_job(fetcher, job, &refused);
		return true;
	}
	if (job->kind != JOB_RECORD)
		return false;
	Micros until;
	const char *reason = origin_wait_reason(job->origin, fetcher->now, &until);
	if (!reason && origin_seems_down(job->origin))
		reason = "host-down";
	if (reason && !returns_if_down(fetcher, job))
		reason = NULL;
	if (!reason && !(reason = host_wait_reason(job, fetcher->now)))
		return false;
	queue_remove(fetcher, job);
	finish_untried(fetcher, job, MAX(until, pace_due(&job->origin->host->pace)), reason);
	return true;
}

Job *triage(Fetcher *fetcher, Origin *origin, Micros *wake)
{
	Job *job;
	while ((job = heap_first(&origin->queue)) && end_without_request(fetcher, job))
		continue;
	if (!job || job->kind == JOB_ROBOTS)
		return job;
	if (job->kind != JOB_RECORD)
		report_rest(origin->host, fetcher->now);

	Micros until;
	if (origin_wait_reason(origin, fetcher->now, &until)) {
		*wake = MIN(*wake, until);
		return NULL;
	}
	if (fetcher->agent.n && !origin->host->local && origin->expires <= fetcher->now) {
		if (!origin->awaits_robots)
			queue_add(fetcher, job_for_robots(job));
		origin->awaits_robots = true;
		return NULL;
	}
	/* An origin that has failed gets one probe at a time. */
	return origin->failures && origin->in_flight ? NULL : job;
}
