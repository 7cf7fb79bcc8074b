#include "health/fault.h"

/* The waits between probes double from a second to this. */
#define LONGEST_WAIT (15 * MINUTE)
/* While other jobs are out, their answers may make a probe needless. */
#define LOOK_AGAIN MAX(clock_scaled(SECOND / 4), 1)
#define OVERDUE clock_scaled(3 * SECOND)
/* The witness may be the one page that stays broken, so after these, every other probe differs. */
enum { PROBES_OF_ONE_PAGE = 4 };
/* A site flaps if this many retries have succeeded, and the last did within that time. */
enum { CURES_OF_FLAPPING = 3 };
#define FLAP_LIFE clock_scaled(30 * SECOND)

bool health_flaps(const Health *site, Millis now)
{
	return site->retries_cured >= CURES_OF_FLAPPING && now - site->cured_at <= FLAP_LIFE;
}

/* A site that has answered is judged by itself. For any other, the question is the network. */
static Subject usual_judge(const HostState *host)
{
	return host->of[THE_SITE].witness ? THE_SITE : THE_NETWORK;
}

static bool doubts_resolver(const HostState *host, Symptom symptom)
{
	return symptom == NO_ADDRESS && !host->of[THE_SITE].witness &&
	       host->of[THE_NETWORK].witness;
}

/* Where nothing has ever answered, there is no page to probe, and URLs just use their tries. */
static bool nothing_to_compare(const HostState *host, Subject judge)
{
	return judge == THE_NETWORK && !host->of[judge].witness && !host->of[judge].confirmed;
}

static void note_answer(Action *action, Subject subject, const Event *event, int64_t witness)
{
	Health *health = &action->after.of[subject];
	bool first = witness && !health->witness;
	bool ends_outage = health->down && (first || event->leased >= health->down);
	if (!first && !ends_outage && event->leased <= health->answered)
		return;
	if (first && subject == THE_NETWORK && action->after.give_up)
		action->effects[subject] |= RETRY_FAILED;
	if (ends_outage) {
		action->effects[subject] |= health->confirmed ? START_AFRESH : WAKE;
		health->recovered = health->confirmed ? event->now : health->recovered;
		health->down = health->probes = health->probe_at = 0;
		health->confirmed = false;
	}
	health->answered = MAX(health->answered, event->leased);
	if (first || (witness && event->good_witness))
		health->witness = witness;
}

/* Confirms an outage, and makes the next probe due after that wait. */
static void note_outage(Action *action, Subject subject, Millis now, Millis wait)
{
	HostState *host = &action->after;
	Health *health = &host->of[subject];
	if (!health->confirmed || !health_witness(host, subject))
		action->effects[subject] |= FORGIVE;
	health->down = health->down ? health->down : now;
	health->confirmed = true;
	health->probe_at = now + wait;
	/* While nothing answers, the fault is ours, and no site is given up for it. */
	if (subject == THE_SITE && now - health->down >= host->give_up &&
	    !host->of[THE_NETWORK].confirmed) {
		action->effects[subject] |= GIVE_UP;
		health->probes = 0;
		health->probe_at = now; /* a URL that is found later gets one probe, at once */
	}
}

static void note_failed_probe(Action *action, Subject subject, Millis now)
{
	int64_t earlier = action->after.of[subject].probes++;
	note_outage(action, subject, now,
		    clock_scaled(MIN(SECOND << MIN(earlier, 20), LONGEST_WAIT)));
}

static ProbedPage page_to_probe(const HostState *host, Subject subject)
{
	int64_t probes = host->of[subject].probes;
	if (!health_witness(host, subject))
		return THE_URL_ITSELF;
	if (probes % 2 == 0)
		return THE_WITNESS;
	if (subject != THE_SESSION && probes >= PROBES_OF_ONE_PAGE)
		return THE_URL_ITSELF;
	return subject == THE_SITE ? THE_WITNESS : ANOTHER_PAGE;
}

/* Sends a probe if one is `needed` and can go, and else looks again later. */
static Move probe_or_postpone(Action *action, const Event *event, bool needed)
{
	const Health *health = &action->after.of[action->judge];
	action->page = page_to_probe(&action->after, action->judge);
	action->due = MAX(health->probe_at, event->now + LOOK_AGAIN);
	return needed && !event->cannot_probe && event->now >= health->probe_at ? PROBE : POSTPONE;
}

/* A site that is down gets nothing but probes. */
static Move site_due(Action *action, const Event *event)
{
	const Health *site = &action->after.of[THE_SITE];
	if (!action->after.give_up || !site->witness || !site->down)
		return SEND;
	if (site->confirmed)
		action->effects[THE_SITE] |= GIVE_UP_CHECKED;
	return probe_or_postpone(action, event, !event->site_busy);
}

static Move wait_for_answer(Action *action, const Event *event)
{
	const HostState *host = &action->after;
	bool needed = action->judge == THE_SITE
			      ? !event->site_busy
			      : !event->run_busy || event->now - event->awaits_answer > OVERDUE;
	if (nothing_to_compare(host, action->judge)) {
		/*
		 * Every try has failed. That stops the crawl, as a long outage does. A loop of
		 * rounds goes on all the same, so the second time its URLs fail. Any answer queues
		 * them again.
		 */
		if (host->of[THE_NETWORK].down)
			return FAIL;
		if (!event->run_busy && event->now >= host->of[THE_NETWORK].probe_at)
			note_outage(action, THE_NETWORK, event->now,
				    SOON + clock_scaled(4 * SECOND));
		needed = false;
	}
	Move move = probe_or_postpone(action, event, needed);
	bool long_wait = move == POSTPONE && action->due - event->now > SOON;
	return long_wait && event->checking && health_witness(host, action->judge)
		       ? FAIL_AS_HOST_DOWN
		       : move;
}

static Move url_due(Action *action, const Event *event)
{
	const HostState *host = &action->after;
	/* A suspect goes straight after a probe of its own, so that a new outage is its doing. */
	if (event->suspect) {
		Move move = probe_or_postpone(action, event, !event->site_busy);
		return !event->site_busy && event->awaits_answer == host->of[THE_SITE].answered
			       ? SEND_ALONE
			       : move;
	}
	if (event->held)
		action->judge = THE_SESSION;
	else if (doubts_resolver(host, event->symptom))
		action->judge = THE_RESOLVER;
	bool awaits_answer = (event->held || host->give_up) &&
			     event->awaits_answer > host->of[action->judge].answered;
	if (awaits_answer && (event->out_of_tries || !nothing_to_compare(host, action->judge)))
		return wait_for_answer(action, event);
	return event->out_of_tries ? FAIL : SEND;
}

static bool met_outage(const Health *health, const Event *event)
{
	return health->confirmed || event->leased < health->recovered;
}

/* A URL's last try counts only between two good answers. */
static Move attempt_failed(Action *action, const Event *event)
{
	const HostState *host = &action->after;
	const Health *judge = &host->of[action->judge];
	if (event->checking && event->wait > MINUTE && host->give_up) {
		action->effects[THE_SITE] |= GIVE_UP_CHECKED;
		return FAIL;
	}
	bool retry = event->retriable && event->tries_left > 0;
	bool has_status = event->symptom == TOO_MANY || event->symptom == SERVER_ERROR;
	action->due = retry ? event->now + event->wait : 0;
	/* A status shows that the network is up, and without a witness nothing else can be asked.
	 */
	bool outage = symptom_of_outage(event->symptom) && (!has_status || judge->witness);
	/* Only a site that has served a page can be seen to have stopped. */
	bool ban = symptom_of_ban(event->symptom) && action->judge == THE_SITE && !event->checking;
	if (!host->give_up || !(outage || ban))
		return retry ? RETRY : FAIL;
	if (met_outage(judge, event) ||
	    (doubts_resolver(host, event->symptom) && met_outage(&host->of[THE_RESOLVER], event))) {
		action->due = 0;
		return AWAIT_ANSWER;
	}
	if (event->suspect && judge->prober == event->request && event->symptom != TOO_MANY)
		return FAIL;
	/* Good answers around a try then prove nothing. A URL that keeps failing becomes a suspect.
	 */
	if (outage && event->retriable && !event->suspect && health_flaps(judge, event->now)) {
		action->due = event->now + event->wait;
		return RETRY;
	}
	return !retry ? FAIL_AFTER_ANSWER : event->tries_left == 1 ? RETRY_AFTER_ANSWER : RETRY;
}

static Move handed_back(Action *action, const Event *event)
{
	Health *site = &action->after.of[THE_SITE];
	Millis give_up = action->after.give_up;
	bool robots = event->untried == ROBOTS_FAILS;
	action->due = event->wait ? event->now + event->wait : 0;
	if (give_up && event->checking && event->untried == HOST_RESTS && event->wait > MINUTE) {
		action->effects[THE_SITE] |= GIVE_UP_CHECKED;
		return FAIL_AS_HOST_DOWN;
	}
	if (!give_up || (!robots && event->untried != HOST_SEEMS_DOWN))
		return POSTPONE;
	/* A site that has never answered and cannot be reached is not down: its URLs will fail. */
	if (!site->down && (site->witness || (robots && !event->checking)))
		site->down = event->now;
	bool out_of_tries = robots && (event->checking || event->now - site->down >= give_up);
	if (!site->witness && !out_of_tries)
		return AWAIT_ANSWER;
	action->due = 0;
	return site->witness ? POSTPONE : FAIL_AFTER_ANSWER;
}

/*
 * A probe that does not match shows that the session has ended, unless the witness is gone: that
 * page may just have been deleted. The next probe then asks for another, which may be public.
 */
static Move session_not_shown(Action *action, const Event *event)
{
	Health *session = &action->after.of[THE_SESSION];
	if (session->witness && (session->probes ? session->probes % 2 : event->gone)) {
		note_failed_probe(action, THE_SESSION, event->now);
		return NO_MOVE;
	}
	session->down = session->probes = 0;
	session->confirmed = false;
	return LOGGED_OUT;
}

/* A page that is too large, say, was answered all the same; but it cannot show a session. */
static bool probe_failed(Subject subject, const Event *event)
{
	if (event->untried || symptom_of_outage(event->symptom))
		return true;
	if (subject == THE_SESSION)
		return event->symptom != ANSWER && event->symptom != REFUSAL;
	return subject == THE_SITE && symptom_of_ban(event->symptom);
}

static Move probe_ended(Action *action, const Event *event)
{
	int subject = THE_SESSION;
	while (subject >= THE_SITE && action->after.of[subject].prober != event->request)
		subject--;
	if (subject < THE_SITE)
		return NO_MOVE;
	action->judge = (Subject)subject;
	Health *health = &action->after.of[subject];
	health->prober = 0;
	health->probe_at = event->now;
	if (event->untried == NO_TIME || event->untried == HOST_RESTS) {
		health->probe_at += event->wait;
	} else if (probe_failed(action->judge, event)) {
		health->cause = event->symptom;
		note_failed_probe(action, action->judge, event->now);
	} else if (subject == THE_SESSION && !event->matched) {
		return session_not_shown(action, event);
	} else {
		note_answer(action, action->judge, event, 0);
		if (subject != THE_SESSION)
			note_answer(action, THE_NETWORK, event, 0);
	}
	return NO_MOVE;
}

/* Whoever runs the crawl again wants to know at once whether an outage is over. */
static void restart(Action *action, const Event *event)
{
	Health *health = &action->after.of[event->subject];
	if (health->down) {
		action->effects[event->subject] |= START_AFRESH;
		health->probes = health->probe_at = 0;
	}
	if (event->subject == THE_NETWORK && !health->witness) {
		health->confirmed = false; /* with nothing to probe, the URLs are tried */
		health->down = event->kind == CRAWL_RESTARTED ? 0 : health->down;
		action->effects[THE_NETWORK] |= action->after.give_up ? RETRY_FAILED : 0;
	}
}

Action health_decide(const HostState *host, const Event *event)
{
	Action action = {.after = *host, .judge = usual_judge(host)};
	switch (event->kind) {
	case SITE_DUE:
		action.move = site_due(&action, event);
		break;
	case URL_DUE:
		action.move = url_due(&action, event);
		break;
	case ANSWERED:
		if (event->retried && event->symptom == ANSWER) {
			action.after.of[THE_SITE].retries_cured++;
			action.after.of[THE_SITE].cured_at = event->now;
		}
		if (event->symptom != REFUSAL)
			note_answer(&action, THE_SITE, event, event->request);
		note_answer(&action, THE_NETWORK, event, event->request);
		break;
	case ATTEMPT_FAILED:
		action.move = attempt_failed(&action, event);
		break;
	case HANDED_BACK:
		action.move = handed_back(&action, event);
		break;
	case PROBE_ENDED:
		action.move = probe_ended(&action, event);
		break;
	case SESSION_SHOWN:
		note_answer(&action, THE_SESSION, event, event->request);
		break;
	case ROUND_ENDED:
	case CRAWL_RESTARTED:
		restart(&action, event);
		break;
	}
	return action;
}
