#include "fetch/queue/origin.h"

#include "http/status.h"
#include "record/meta.h"

#define ROBOTS_LIFE MICROS(DAY) /* RFC 9309, 2.4 */
#define REFUSAL_LIFE MICROS(MINUTE)
#define FAILURES_LIFE MICROS(HOUR)
enum { SHORT_WAITS = 3, LONG_WAITS = 4, MOST_FAILURES = 1000 };
/* An origin that has answered before may only be restarting, so it gets more probes. */
enum { PROBES = 3, PROBES_IF_ANSWERED = 5 };

static bool is_dead(const Origin *origin)
{
	return origin->failures >= (origin->has_answered ? PROBES_IF_ANSWERED : PROBES);
}

bool origin_waits_long(const Origin *origin)
{
	return origin->failures > SHORT_WAITS;
}

/* 1, 2 and 4 seconds, then 2 to 16 minutes. */
static Micros robots_backoff(const Origin *origin)
{
	return origin_waits_long(origin)
		       ? MICROS(clock_scaled(MINUTE))
				 << MIN(origin->failures - SHORT_WAITS, LONG_WAITS)
		       : MICROS(clock_scaled(SECOND)) << MAX(origin->failures - 1, 0);
}

void origin_set_failures(Origin *origin, int64_t count, Micros failed, Micros now)
{
	origin->failures =
		now - failed < FAILURES_LIFE ? (int)MIN(MAX(count, 0), MOST_FAILURES) : 0;
	origin->failed = MIN(failed, now);
	/* A record does not say how a dead origin failed, so it is probed at once to find out. */
	origin->probe_at =
		origin->failures && !is_dead(origin)
			? origin->failed + (MICROS(clock_scaled(SECOND)) << (origin->failures - 1))
			: 0;
}

static void count_failure(Origin *origin, Micros now)
{
	origin_set_failures(origin, origin->failures, origin->failed, now);
	origin_set_failures(origin, origin->failures + 1, now, now);
	origin->failures_changed = true;
}

static void count_success(Origin *origin)
{
	origin->failures_changed |= origin->failures > 0;
	origin->failures = 0;
	origin->probe_at = origin->refused_until = 0;
	origin->has_answered = true;
}

static void refuse(Origin *origin, const Response *response, const char *where, Micros now)
{
	Buf detail = {0};
	buf_printf(&detail, "%s%s", where, response->detail);
	free(origin->detail);
	origin->detail = buf_cstr(&detail);
	origin->error = response->error;
	origin->gave_up = is_dead(origin);
	origin->refused_until = now + REFUSAL_LIFE;
}

static bool error_among(const Response *response, Str errors)
{
	return response->error && str_listed(errors, ' ', str_of(response->error));
}

static bool unreachable(const Response *response)
{
	return error_among(response, S("dns connect tls"));
}

void origin_learn(Origin *origin, const Response *response, Micros now)
{
	if (!unreachable(response)) {
		if (response->status || error_among(response, S("timeout network too-large")))
			count_success(origin);
	} else if (!origin->failures || response->started >= origin->failed) {
		/* Requests that were in flight together fail as one. */
		count_failure(origin, now);
		if (is_dead(origin))
			refuse(origin, response, "", now);
	}
}

bool origin_seems_down(const Origin *origin)
{
	return origin->tolerance && origin->streak >= origin->tolerance;
}

static bool is_refusal(const Response *response)
{
	return response->status == 401 || response->status == 403 ||
	       error_among(response, S("certificate"));
}

void origin_count(Origin *origin, const Response *response, Str meta)
{
	bool probe = meta_is(meta, "probe", "1");
	/* A site whose links are only checked may well refuse each of them. */
	bool refused = is_refusal(response) && (probe || !meta_is(meta, "follow", "0"));
	if (!refused && !status_temporary(response->status))
		origin->streak = 0;
	else if (!probe &&
		 (refused || response->status || error_among(response, S("timeout network"))))
		origin->streak++;
}

void origin_forget_failures(Origin *origin)
{
	origin->streak = 0;
	origin->failures = 0;
	origin->probe_at = origin->refused_until = 0;
	if (status_temporary(origin->robots_status))
		origin->expires = 0;
}

void origin_set_robots(Origin *origin, int status, Str text, Str agent, Micros expires)
{
	robots_free(origin->robots);
	/* RFC 9309, 2.3.1.3: an unavailable robots.txt allows all. */
	origin->robots = status_ok(status) ? robots_parse(text, agent) : NULL;
	origin->robots_status = status;
	origin->expires = expires;
	origin->has_answered |= status != 0;

	Millis delay = 0;
	for (const Origin *twin = origin->host->origins; twin; twin = twin->next)
		if (twin->robots)
			delay = MAX(delay, robots_delay(twin->robots));
	origin->host->pace.crawl_delay = MICROS(MIN(delay, LONGEST_INTERVAL));
}

bool origin_learn_robots(Origin *origin, const Response *response, Str agent, Micros now)
{
	if (unreachable(response)) {
		origin_learn(origin, response, now);
		return false;
	}
	if (response->error && !error_among(response, S("timeout network encoding"))) {
		refuse(origin, response, "robots.txt: ", now);
		return false;
	}
	Micros life = ROBOTS_LIFE;
	/* RFC 9309, 2.3.1.4: an unreachable one allows nothing. */
	if (status_temporary(response->status)) {
		count_failure(origin, now);
		origin->probe_at = 0;
		life = MAX(robots_backoff(origin), MICROS(response->retry_after));
	} else {
		count_success(origin);
	}
	origin_set_robots(origin, response->status, response->body, agent, now + life);
	return true;
}
