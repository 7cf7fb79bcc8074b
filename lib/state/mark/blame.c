#include "state/mark/blame.h"

#include "http/status.h"
#include "record/meta.h"
#include "state/frontier/health.h"
#include "state/mark/session.h"

#define FIRST_BACKOFF SECOND
#define LONGEST_BACKOFF (40 * SECOND)

/* Whether a site or a network that is down could have caused it. */
static bool is_outage(int status, Str error)
{
	return status ? status_temporary(status)
		      : !error.n || str_listed(S("dns connect tls timeout network"), ' ', error);
}

static bool worth_retrying(const RequestRow *request, int status, Str error)
{
	Str list = opt_str(&request->run->settings, OPT_RETRY_ON);
	if (status == 0)
		return is_outage(status, error) || str_eq(error, S("render"));
	return str_eq(list, S("all")) || status_listed(list, status);
}

/* Doubles with each try, plus up to a quarter so that retries do not come in step. */
static Millis backoff(int64_t tries)
{
	uint16_t chance;
	sqlite3_randomness(sizeof chance, &chance);
	Millis wait = clock_scaled(MIN(FIRST_BACKOFF << MIN(tries - 1, 16), LONGEST_BACKOFF));
	return wait + wait * chance / UINT16_MAX / 4;
}

static void note_answer(Marker *marker, int64_t site, int64_t witness, bool better)
{
	const RequestRow *request = &marker->request;
	if (site != NETWORK)
		health_note_answer(marker->state, request->run, site, request->leased, witness,
				   better);
	health_note_answer(marker->state, request->run, NETWORK, request->leased, witness, better);
}

void blame_note_page(Marker *marker, const Record *page)
{
	const RequestRow *request = &marker->request;
	/* Most pages were leased along with the last, and say nothing new. */
	if (status_temporary(page->status) ||
	    (request->site == marker->noted_site && request->leased == marker->noted_lease))
		return;
	marker->noted_site = request->site;
	marker->noted_lease = request->leased;
	/* A proxy may go on serving files while the application is down, so a page is the best
	 * witness. */
	bool better = !request->checking &&
		      (page->status == 304 ||
		       (status_ok(page->status) && str_contains(page->field[F_TYPE], S("html"))));
	note_answer(marker, request->site, request->id, better);
}

static bool met_outage(const RequestRow *request, const Health *health)
{
	return health->probes || request->leased < health->recovered;
}

/* For a failure that may not be the URL's own. `left` is how many tries it would leave. */
static Outcome doubt(Marker *marker, int status, Str error, Outcome outcome, int64_t left)
{
	const RequestRow *request = &marker->request;
	Health health = health_judging(marker->state, request->run, request->site);
	/* A status shows that the network is up, and there is nothing to compare it with. */
	if (status && !health.witness)
		return outcome;
	if (!met_outage(request, &health) && health_doubts_resolver(&health, error))
		health = health_load(marker->state, request->run, RESOLVER);
	if (met_outage(request, &health))
		return (Outcome){.state = PENDING, .doubted = true};
	if (health.prober == request->id && status != 429 &&
	    health_suspects(marker->state, request->run, &health, request->id))
		return (Outcome){.state = FAILED, .charged = true};
	if (outcome.state == FAILED)
		return (Outcome){.state = PENDING, .charged = true, .doubted = true, .spent = true};
	outcome.doubted = left == 1;
	return outcome;
}

static Outcome judge(Marker *marker, int status, Str meta, Str error)
{
	const RequestRow *request = &marker->request;
	const Run *run = request->run;
	if (status >= 200 && status < 400)
		return (Outcome){.state = DONE, .charged = true};
	if (status == 0 && str_listed(S("robots private logout"), ' ', error))
		return (Outcome){.state = SKIPPED};

	int64_t left =
		(request->max_tries ? request->max_tries : opt_int(&run->settings, OPT_TRIES)) -
		request->tries - 1;
	Millis wait = MAX(backoff(request->tries + 1), meta_time(meta, "retry-after", 0));
	Outcome outcome = {.state = FAILED, .charged = true};
	if (request->skipped || meta_is(meta, "archived", "1") ||
	    (request->checking && wait > MINUTE && health_matters(run)))
		return outcome;
	if (left > 0 && !meta_is(meta, "gave-up", "1") && worth_retrying(request, status, error))
		outcome = (Outcome){
			.state = PENDING, .charged = true, .due = marker->state->now + wait};
	return is_outage(status, error) && health_matters(run)
		       ? doubt(marker, status, error, outcome, left)
		       : outcome;
}

Outcome blame_page(Marker *marker, const Record *page, Buf *reason)
{
	Str meta = page->field[F_META];
	if (marker->request.guessed && page->status >= 400 && !status_temporary(page->status))
		return (Outcome){.state = SKIPPED, .reason = S("no-sitemap")};
	Outcome outcome = judge(marker, page->status, meta, meta_text(meta, "error", reason));
	if (page->status && outcome.state != DONE) {
		reason->n = 0;
		buf_printf(reason, "http-%d", page->status);
	} else if (!page->status && !reason->n) {
		buf_add(reason, S("network"));
	}
	outcome.reason = buf_str(reason);
	return outcome;
}

/* Without a wait, a job has only run out of patience while its robots.txt was being fetched. */
static bool says_down(Str reason, Millis wait)
{
	return str_eq(reason, S("host-down")) || (str_eq(reason, S("robots")) && wait);
}

/* The fetcher has stopped asking the site, or cannot get its robots.txt. */
static void suspect_site(Marker *marker, Str reason, Millis wait)
{
	State *state = marker->state;
	const RequestRow *request = &marker->request;
	Health own = health_load(state, request->run, request->site);
	bool robots = str_eq(reason, S("robots"));
	/* A site that has never answered and cannot be reached is not down: its URLs will fail. */
	if (!own.down && (own.witness || (robots && !request->checking))) {
		own.down = state->now;
		health_store(state, request->run, &own);
	}
	bool spent =
		robots && (request->checking ||
			   state->now - own.down >= opt_int(&request->run->settings, OPT_GIVE_UP));
	if (own.witness)
		request_hand_back(state, request->id, 0, reason);
	else if (spent)
		request_doubt(state, request->id,
			      &(Outcome){.reason = S("host-down"), .spent = true});
	else
		request_doubt(state, request->id,
			      &(Outcome){.reason = reason, .due = state->now + wait});
}

void blame_hand_back(Marker *marker, const Record *job)
{
	State *state = marker->state;
	const RequestRow *request = &marker->request;
	Millis wait = meta_time(job->field[F_META], "wait", 0);
	Str reason = meta_text(job->field[F_META], "reason", &marker->scratch);
	bool matters = health_matters(request->run);
	if (matters && says_down(reason, wait))
		suspect_site(marker, reason, wait);
	else if (matters && request->checking && str_eq(reason, S("rest")) && wait > MINUTE)
		request_fail(state, request->id, S("host-down"));
	else
		request_hand_back(state, request->id, wait ? state->now + wait : 0, reason);
}

void blame_probe(Marker *marker, Group *group, const Record *record)
{
	State *state = marker->state;
	const RequestRow *request = &marker->request;
	const int64_t kinds[] = {SESSION, RESOLVER, NETWORK, request->site};
	Health health = {0};
	for (size_t i = 0; i < COUNT(kinds) && health.prober != request->id; i++)
		health = health_load(state, request->run, kinds[i]);
	if (request->open)
		request_hand_back(state, request->id, 0, S(""));
	if (health.prober != request->id)
		return;

	Str meta = record->field[F_META];
	bool untried =
		record->kind == RECORD_JOB &&
		!says_down(meta_text(meta, "reason", &marker->scratch), meta_time(meta, "wait", 0));
	health.prober = 0;
	health.probe_at = state->now + (untried ? meta_time(meta, "wait", 0) : 0);
	health_store(state, request->run, &health);
	if (untried)
		return;
	/* A page that is too large, say, was answered all the same. */
	Str error = meta_text(meta, "error", &marker->scratch);
	if (record->kind == RECORD_JOB || is_outage(record->status, error) ||
	    (health.site == SESSION && !record->status))
		health_note_failed_probe(state, request->run, &health);
	else if (health.site == SESSION)
		session_take_probe(marker, group, record, &health);
	else
		note_answer(marker, health.site, 0, false);
}
