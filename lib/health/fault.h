/*
 * Whose fault a failure is: the URL's, its site's, or this machine's way to the web. All of the
 * rule is health_decide, which reads no database and no clock. swim-internals(7) explains it.
 */
#ifndef SWIM_FAULT_H
#define SWIM_FAULT_H

#include "base/clock.h"
#include "http/symptom.h"

/* Work that is due within this time is waited for. */
#define SOON clock_scaled(MINUTE)

/* What can be down. All but the site belong to the whole run. */
typedef enum {
	THE_SITE,
	THE_NETWORK,  /* or the proxy, which cannot be told from it */
	THE_RESOLVER, /* known hosts answer without it, so only a probe speaks for it */
	THE_SESSION,  /* the login that --expect watches */
	SUBJECT_COUNT
} Subject;

/*
 * A subject's row in the health table. An answer counts from when its job was leased. That time is
 * on this machine's clock, so a slow extractor cannot make an old answer seem new.
 */
typedef struct {
	int64_t witness;       /* a request that was answered well, which probes ask for again */
	Millis answered;       /* when the last such job was leased */
	Millis down;           /* since when it has not answered, or 0 */
	bool confirmed;        /* a probe has failed too, so this is an outage */
	int64_t probes;        /* that have failed in a row */
	Millis probe_at;       /* when the next is due */
	int64_t prober;        /* the request under whose lease the last one went out */
	Millis recovered;      /* when its last outage ended */
	Symptom cause;         /* of the last probe that failed */
	int64_t retries_cured; /* how often a URL that had failed was answered at its next try */
	Millis cured_at;       /* when that last happened */
} Health;

/* All that is known of the way to one site. */
typedef struct {
	Health of[SUBJECT_COUNT];
	Millis give_up; /* the run's --give-up. With 0, every failure is the URL's. */
} HostState;

/* The resolver has no pages of its own, so it shares the network's witness. */
static inline int64_t health_witness(const HostState *host, Subject subject)
{
	return host->of[subject == THE_RESOLVER ? THE_NETWORK : subject].witness;
}

typedef enum {
	SITE_DUE,        /* swim-next has come to the site */
	URL_DUE,         /* and to one of its URLs */
	ANSWERED,        /* a page came with a lasting status, or a refusal */
	ATTEMPT_FAILED,  /* a page came with a status of 400 or more, or with none */
	HANDED_BACK,     /* the fetcher did not try a job */
	PROBE_ENDED,     /* a probe came back, as a page or untried */
	SESSION_SHOWN,   /* a page matched --expect */
	ROUND_ENDED,     /* swim-next is exiting, since nothing is due soon */
	CRAWL_RESTARTED, /* the user has run swim */
} EventKind;

/* Why the fetcher did not try a job. */
typedef enum { TRIED, NO_TIME, HOST_RESTS, HOST_SEEMS_DOWN, ROBOTS_FAILS } Untried;

/* The fields that a kind of event has no use for stay zero. */
typedef struct {
	EventKind kind;
	Millis now;

	/* The URL. */
	int64_t request;
	Millis leased;
	Millis awaits_answer; /* it waits for a good answer to a job that was leased after this */
	bool out_of_tries;    /* after which it fails */
	bool held;            /* its page is held back until the session is confirmed */
	bool checking;        /* it is only checked */
	bool suspect;         /* it has failed in outage after outage, and so may cause them */
	int64_t tries_left;   /* after this one */

	/* What came of it. For URL_DUE, what came of its last attempt. */
	Symptom symptom;
	Untried untried;
	Millis wait;       /* before it may be asked again */
	bool retriable;    /* the run tries this kind of failure again */
	bool good_witness; /* it is a page of the application, not a file that a proxy could serve
			    */
	bool retried;      /* its last try had failed, as in an outage */
	bool gone;         /* a 404 or 410 */
	bool matched;      /* it shows what --expect names */

	/* For what is due. */
	bool site_busy, run_busy; /* jobs are out, whose answers may make a probe needless */
	bool cannot_probe;        /* one is out already, or another pipeline holds its host */

	Subject subject; /* for ROUND_ENDED and CRAWL_RESTARTED: the one that is down */
} Event;

/* What becomes of the URL. Those that fail or retry use up a try, if there was an attempt. */
typedef enum {
	NO_MOVE,
	SEND,
	SEND_ALONE,   /* and nothing else goes to its site meanwhile */
	PROBE,        /* send a probe under its lease */
	POSTPONE,     /* until `due`, at no cost */
	AWAIT_ANSWER, /* at no cost, until `due` and a good answer */
	RETRY,        /* at `due` */
	RETRY_AFTER_ANSWER,
	FAIL_AFTER_ANSWER,
	FAIL,
	FAIL_AS_HOST_DOWN,
	LOGGED_OUT, /* the session has ended, so the crawl stops */
} Move;

/* What becomes of the other URLs that a subject speaks for. */
typedef enum {
	FORGIVE = 1 << 0,         /* they get their tries back */
	START_AFRESH = 1 << 1,    /* and the fetcher forgets how their site failed */
	WAKE = 1 << 2,            /* their site is due now */
	GIVE_UP = 1 << 3,         /* they fail as host-down */
	GIVE_UP_CHECKED = 1 << 4, /* those that are only checked do */
	RETRY_FAILED = 1 << 5,    /* those that failed while nothing answered are queued again */
} Effect;

/* Which page a probe asks for. */
typedef enum { THE_WITNESS, ANOTHER_PAGE, THE_URL_ITSELF } ProbedPage;

typedef struct {
	HostState after;
	Move move;
	Millis due;
	Subject judge; /* whose health decided; a probe speaks for that */
	ProbedPage page;
	unsigned effects[SUBJECT_COUNT];
} Action;

/* Whether the site has lately been down for moments, too short for a probe to see. */
bool health_flaps(const Health *site, Millis now);
Action health_decide(const HostState *host, const Event *event);

#endif
