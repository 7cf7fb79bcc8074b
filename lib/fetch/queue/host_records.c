#include "fetch/queue/host_records.h"

#include "fetch/queue/origin.h"
#include "http/headers.h"
#include "record/meta.h"

/*
 * Reads a time from a host record. If the record is dated in the future, the clock has been set
 * back, so its waits count from now.
 */
static Micros read_time(Str meta, const char *key, Micros now)
{
	Millis ahead = MAX(meta_time(meta, "time", 0) - clock_now(), 0);
	Micros when = steady_time_of(meta_time(meta, key, 0) - ahead);
	return MIN(when, now + MICROS(LONGEST_RETRY_AFTER));
}

void host_record_read(Origin *origin, const Record *record, Str agent, Micros now)
{
	Str meta = record->field[F_HOST_META];
	Host *host = origin->host;
	if (meta_has(meta, "due"))
		pace_rest(&host->pace, read_time(meta, "due", now));
	if (meta_has(meta, "slow"))
		host->pace.slow = host->printed.slow =
			MICROS(MIN(meta_time(meta, "slow", 0), LONGEST_INTERVAL));

	int64_t status = meta_int(meta, "robots", -1);
	Micros expires = read_time(meta, "expires", now);
	/* Most records repeat what this fetcher has just printed, apart from rounding. */
	bool known =
		status == origin->robots_status && llabs(expires - origin->expires) < MICROS(10);
	if (agent.n && status >= 0 && status <= 999 && expires > now && !known) {
		Buf scratch = {0};
		origin_set_robots(origin, (int)status,
				  record_value(record, F_HOST_ROBOTS, &scratch), agent, expires);
		buf_free(&scratch);
	}
	if (meta_has(meta, "tolerate")) {
		origin->tolerance = MIN(MAX(meta_int(meta, "tolerate", 0), 0), INT32_MAX);
		origin->streak = 0;
	}
	if (meta_is(meta, "failures", "0"))
		origin_forget_failures(origin);
	else if (meta_has(meta, "failures"))
		origin_set_failures(origin, meta_int(meta, "failures", 0),
				    steady_time_of(meta_time(meta, "failed", clock_now())), now);
}

static void add_robots(Buf *meta, const Origin *origin)
{
	meta_add_int(meta, "robots", origin->robots_status);
	meta_add_time(meta, "expires", wall_time_of(origin->expires));
	/* A sitemap's URL should be absolute, but often is not. */
	Url base = {0}, sitemap = {0};
	url_parse(&base, str_of(origin->name), NULL, S(""));
	for (size_t i = 0; origin->robots && i < robots_sitemap_count(origin->robots); i++)
		if (url_parse(&sitemap, robots_sitemap(origin->robots, i), &base, S("")))
			meta_add(meta, "sitemap", url_text(&sitemap));
	url_free(&base);
	url_free(&sitemap);
}

static void add_pace(Buf *meta, Host *host, Micros now)
{
	Micros delay = pace_interval(&host->pace), due = pace_due(&host->pace);
	if (delay != host->printed.delay)
		meta_add_time(meta, "delay", millis_of(delay));
	if (due != host->printed.due && due > now)
		meta_add_time(meta, "due", wall_time_of(due));
	if (host->pace.slow != host->printed.slow)
		meta_add_time(meta, "slow", millis_of(host->pace.slow));
	host->printed.delay = delay;
	host->printed.due = due;
	host->printed.slow = host->pace.slow;
}

void host_record_print(Origin *origin, const Str *robots, Micros now, Buf *out)
{
	if (!origin->recorded)
		return;
	Buf meta = {0};
	if (robots)
		add_robots(&meta, origin);
	add_pace(&meta, origin->host, now);
	if (origin->failures_changed)
		meta_add_int(&meta, "failures", origin->failures);
	if (origin->failures_changed && origin->failures)
		meta_add_time(&meta, "failed", wall_time_of(origin->failed));
	origin->failures_changed = false;
	if (!meta.n)
		return;
	if (meta_has(buf_str(&meta), "due") || robots)
		meta_add_time(&meta, "time", clock_now());
	record_begin(out, RECORD_HOST);
	record_add(out, S(""));
	record_add(out, str_of(origin->name));
	record_add_escaped(out, buf_str(&meta));
	record_add(out, robots ? *robots : S(""));
	record_end(out, RECORD_HOST);
	buf_free(&meta);
}
