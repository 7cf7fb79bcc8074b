/* Whose fault a failure is, as a table: a host's state and an event, and what must follow. */
#include "health/fault.h"

#include "check.h"

/* A site last answered at 100, the job at hand was leased at 200, and it is now 300. */
#define BEFORE (100 * SECOND)
#define LEASED (200 * SECOND)
#define NOW (300 * SECOND)
enum { URL = 7, PAGE = 1 };

#define UP .witness = PAGE, .answered = BEFORE
#define DOWN UP, .down = BEFORE + 1, .confirmed = true
#define KNOWN [THE_SITE] = {UP}, [THE_NETWORK] = {UP}
#define NEW_SITE [THE_NETWORK] = {UP}
#define NOTHING_KNOWN [THE_NETWORK] = {0}
#define SITE_IS(...) [THE_SITE] = {__VA_ARGS__}, [THE_NETWORK] = {UP}
#define FAILS(how, left) ATTEMPT_FAILED, .symptom = (how), .tries_left = (left), .retriable = true

typedef struct {
	const char *name;
	Health before[SUBJECT_COUNT];
	Event event;
	Move move;
	Subject subject; /* the next three are of this one */
	enum { IS_UP, IS_SUSPECTED, IS_DOWN } condition;
	unsigned effects;
	Millis probe_in;
} Case;

/* clang-format off */
static const Case cases[] = {
{"a 404 is the URL's own", {KNOWN}, {ATTEMPT_FAILED, .symptom = ANSWER, .tries_left = 2}, .move = FAIL},
{"so is a page that is too large", {KNOWN}, {ATTEMPT_FAILED, .symptom = UNUSABLE}, .move = FAIL},
{"a first 500 is tried again", {KNOWN}, {FAILS(SERVER_ERROR, 2)}, .move = RETRY},
{"the last try needs an answer before it", {KNOWN}, {FAILS(SERVER_ERROR, 1)}, .move = RETRY_AFTER_ANSWER},
{"and one after it", {KNOWN}, {FAILS(NO_ANSWER, 0)}, .move = FAIL_AFTER_ANSWER},
{"a failure in an outage costs nothing", {SITE_IS(DOWN)}, {FAILS(SERVER_ERROR, 0)}, AWAIT_ANSWER, THE_SITE, .condition = IS_DOWN},
{"nor does one that was sent in it", {SITE_IS(UP, .recovered = LEASED + 1)}, {FAILS(NO_ANSWER, 0)}, .move = AWAIT_ANSWER},
{"a new site is judged by the network", {[THE_NETWORK] = {DOWN}}, {FAILS(NO_ANSWER, 0)}, .move = AWAIT_ANSWER},
{"and its name by the resolver", {NEW_SITE, [THE_RESOLVER] = {DOWN}}, {FAILS(NO_ADDRESS, 0)}, .move = AWAIT_ANSWER},
{"with no witness a 500 fails", {NOTHING_KNOWN}, {FAILS(SERVER_ERROR, 0)}, .move = FAIL},
{"but silence does not", {NOTHING_KNOWN}, {FAILS(NO_ANSWER, 0)}, .move = FAIL_AFTER_ANSWER},
{"a suspect that went alone fails", {SITE_IS(UP, .prober = URL)}, {FAILS(SERVER_ERROR, 2), .suspect = true}, .move = FAIL},
{"but not for a 429", {SITE_IS(UP, .prober = URL)}, {FAILS(TOO_MANY, 2), .suspect = true}, .move = RETRY},
{"a link check does not wait long", {KNOWN}, {FAILS(TOO_MANY, 2), .checking = true, .wait = HOUR}, FAIL, .effects = GIVE_UP_CHECKED},
{"a 403 from a site that has served pages waits for an answer", {KNOWN}, {ATTEMPT_FAILED, .symptom = REFUSAL, .tries_left = 2}, .move = FAIL_AFTER_ANSWER},
{"so does a bad certificate", {KNOWN}, {ATTEMPT_FAILED, .symptom = BAD_CERTIFICATE, .tries_left = 2}, .move = FAIL_AFTER_ANSWER},
{"from any other site they fail", {NEW_SITE}, {ATTEMPT_FAILED, .symptom = REFUSAL, .tries_left = 2}, .move = FAIL},
{"and so they do in a link check", {KNOWN}, {ATTEMPT_FAILED, .symptom = BAD_CERTIFICATE, .checking = true}, .move = FAIL},
{"a challenge during a ban costs nothing", {SITE_IS(DOWN)}, {FAILS(CHALLENGE, 2)}, AWAIT_ANSWER, THE_SITE, .condition = IS_DOWN},

{"a URL is sent", {KNOWN}, {.kind = URL_DUE}, .move = SEND},
{"a doubted one brings a probe", {KNOWN}, {URL_DUE, .awaits_answer = LEASED}, .move = PROBE},
{"unless other jobs are out", {KNOWN}, {URL_DUE, .awaits_answer = LEASED, .site_busy = true}, .move = POSTPONE},
{"or a probe is", {KNOWN}, {URL_DUE, .awaits_answer = LEASED, .cannot_probe = true}, .move = POSTPONE},
{"after an answer it is sent", {KNOWN}, {URL_DUE, .awaits_answer = BEFORE}, .move = SEND},
{"or fails if it is spent", {KNOWN}, {URL_DUE, .awaits_answer = BEFORE, .out_of_tries = true}, .move = FAIL},
{"answers say nothing of the resolver", {NEW_SITE}, {URL_DUE, .awaits_answer = BEFORE, .symptom = NO_ADDRESS}, .move = PROBE},
{"nor of the session", {KNOWN}, {URL_DUE, .awaits_answer = BEFORE, .held = true}, .move = PROBE},
{"a busy run puts the network's probe off", {NEW_SITE}, {URL_DUE, .awaits_answer = NOW, .run_busy = true}, .move = POSTPONE},
{"but not for long", {NEW_SITE}, {URL_DUE, .awaits_answer = LEASED, .run_busy = true}, .move = PROBE},
{"total silence stops the run", {NOTHING_KNOWN}, {URL_DUE, .awaits_answer = LEASED, .out_of_tries = true}, POSTPONE, THE_NETWORK, IS_DOWN, FORGIVE, 64 * SECOND},
{"the second time its URLs fail", {[THE_NETWORK] = {.down = BEFORE}}, {URL_DUE, .awaits_answer = LEASED, .out_of_tries = true}, .move = FAIL},
{"a suspect waits for its own probe", {KNOWN}, {URL_DUE, .suspect = true}, .move = PROBE},
{"and then goes alone", {KNOWN}, {URL_DUE, .suspect = true, .awaits_answer = BEFORE}, .move = SEND_ALONE},
{"a site that is up gets jobs", {KNOWN}, {.kind = SITE_DUE}, .move = SEND},
{"one that is down gets probes", {SITE_IS(DOWN)}, {.kind = SITE_DUE}, PROBE, THE_SITE, IS_DOWN, .effects = GIVE_UP_CHECKED},

{"a stopped fetcher says nothing", {KNOWN}, {HANDED_BACK, .untried = NO_TIME}, .move = POSTPONE},
{"one that stops asking raises a doubt", {KNOWN}, {HANDED_BACK, .untried = HOST_SEEMS_DOWN}, POSTPONE, THE_SITE, .condition = IS_SUSPECTED},
{"a failing robots.txt is waited for", {NEW_SITE}, {HANDED_BACK, .untried = ROBOTS_FAILS}, AWAIT_ANSWER, THE_SITE, .condition = IS_SUSPECTED},
{"but not by a link check", {NEW_SITE}, {HANDED_BACK, .untried = ROBOTS_FAILS, .checking = true}, .move = FAIL_AFTER_ANSWER},

{"a failed probe confirms an outage", {SITE_IS(UP, .prober = URL)}, {PROBE_ENDED, .symptom = SERVER_ERROR}, NO_MOVE, THE_SITE, IS_DOWN, FORGIVE, SECOND},
{"so does one that is refused", {SITE_IS(UP, .prober = URL)}, {PROBE_ENDED, .symptom = REFUSAL}, NO_MOVE, THE_SITE, IS_DOWN, FORGIVE, SECOND},
{"but a refusal shows that the network is up", {[THE_NETWORK] = {DOWN, .prober = URL}}, {PROBE_ENDED, .symptom = REFUSAL}, NO_MOVE, THE_NETWORK, IS_UP, .effects = START_AFRESH},
{"and ends no site's outage", {SITE_IS(DOWN)}, {ANSWERED, .symptom = REFUSAL}, NO_MOVE, THE_SITE, .condition = IS_DOWN},
{"the waits double", {SITE_IS(DOWN, .prober = URL, .probes = 3)}, {PROBE_ENDED, .symptom = NO_ANSWER}, NO_MOVE, THE_SITE, IS_DOWN, 0, 8 * SECOND},
{"up to a limit", {SITE_IS(DOWN, .prober = URL, .probes = 99)}, {PROBE_ENDED, .symptom = NO_ANSWER}, NO_MOVE, THE_SITE, IS_DOWN, 0, 15 * MINUTE},
{"a site is given up in the end", {SITE_IS(UP, .down = NOW - DAY, .confirmed = true, .prober = URL)}, {PROBE_ENDED, .symptom = NO_ANSWER}, NO_MOVE, THE_SITE, IS_DOWN, .effects = GIVE_UP},
{"but not while the network is down", {[THE_SITE] = {UP, .down = NOW - DAY, .confirmed = true, .prober = URL}, [THE_NETWORK] = {DOWN}}, {PROBE_ENDED, .symptom = NO_ANSWER}, NO_MOVE, THE_SITE, IS_DOWN, 0, SECOND},
{"an answered probe ends an outage", {SITE_IS(DOWN, .prober = URL)}, {.kind = PROBE_ENDED}, NO_MOVE, THE_SITE, IS_UP, .effects = START_AFRESH},
{"so does any answer", {SITE_IS(DOWN)}, {.kind = ANSWERED}, NO_MOVE, THE_SITE, IS_UP, .effects = START_AFRESH},
{"unless it was sent before", {SITE_IS(UP, .down = LEASED + 1)}, {.kind = ANSWERED}, NO_MOVE, THE_SITE, .condition = IS_SUSPECTED},
{"the first answer reopens failures", {NOTHING_KNOWN}, {.kind = ANSWERED}, NO_MOVE, THE_NETWORK, IS_UP, .effects = RETRY_FAILED},
{"a probe without the login ends the crawl", {KNOWN, [THE_SESSION] = {UP, .prober = URL}}, {.kind = PROBE_ENDED}, .move = LOGGED_OUT},
{"unless its page is gone", {KNOWN, [THE_SESSION] = {UP, .prober = URL}}, {PROBE_ENDED, .gone = true}, NO_MOVE, THE_SESSION, IS_DOWN, FORGIVE, SECOND},
{"a restart probes at once", {SITE_IS(DOWN, .probe_at = NOW + HOUR)}, {.kind = CRAWL_RESTARTED}, NO_MOVE, THE_SITE, IS_DOWN, .effects = START_AFRESH},
};
/* clang-format on */

static Action decide(const Case *each, Millis give_up)
{
	HostState host = {.give_up = give_up};
	memcpy(host.of, each->before, sizeof host.of);
	Event event = each->event;
	event.now = NOW;
	event.leased = LEASED;
	event.request = URL;
	return health_decide(&host, &event);
}

static void each_state_and_event_gives_its_action(void)
{
	for (const Case *each = cases; each < cases + COUNT(cases); each++) {
		Action action = decide(each, DAY);
		const Health *after = &action.after.of[each->subject];
		int condition = after->confirmed ? IS_DOWN : after->down ? IS_SUSPECTED : IS_UP;
		if (!CHECK(action.move == each->move && condition == (int)each->condition &&
			   action.effects[each->subject] == each->effects &&
			   MAX(after->probe_at - NOW, 0) == each->probe_in))
			printf("# %s\n", each->name);
	}
}

static void with_give_up_0_every_failure_is_the_urls(void)
{
	for (const Case *each = cases; each < cases + COUNT(cases); each++) {
		Move move = decide(each, 0).move;
		if (each->event.kind == ATTEMPT_FAILED && !CHECK(move == RETRY || move == FAIL))
			printf("# %s\n", each->name);
	}
}

int main(void)
{
	unsetenv("SWIM_WAIT_SCALE");
	RUN(each_state_and_event_gives_its_action);
	RUN(with_give_up_0_every_failure_is_the_urls);
	return check_done();
}
