/*
 * The one place where a URL changes state, with a function for each transition. swim-internals(7)
 * draws them. A trigger reports each change to counts.c.
 */
#ifndef SWIM_REQUEST_H
#define SWIM_REQUEST_H

#include "record/post.h"
#include "state/reasons.h"
#include "state/transaction.h"

/* A URL on its way into a run. */
typedef struct {
	Url *url; /* loses the parameters that the run strips */
	Str rel, handler, args, meta;
	Post post;
	int64_t parent, depth, hops, priority, tries;
	int64_t requisite; /* 1 if a page needs it, 2 if a requisite does, and so on */
	bool seed, check_only, has_priority, logout, action;
	bool again;     /* the page that links to it is being extracted again, by new rules */
	bool captured;  /* a page's browser has fetched it already */
	Millis lastmod; /* when a sitemap says that it changed, or 0 */
} NewUrl;

/* Whether a request has a stored page whose links are yet to be followed. It is stored. */
typedef enum {
	NO_OLD_PAGE,
	OLD_PAGE_TO_CHECK,  /* its server is to be asked whether the page has changed */
	OLD_PAGE_UNCHANGED, /* the page is to be extracted again, with no request */
} OldPage;

/* How far a 304 to a date alone can be trusted. It is stored. */
typedef enum {
	NEVER_CHANGED,
	HAS_CHANGED,   /* so an older file may be put back, which a server takes for unchanged */
	DATES_USELESS, /* and this server's 304 does not say which file it has */
} Dating;

/* If stages have dropped a stored page this often, it is requested in full instead. */
enum { MOST_TIMES_LOST = 2 };

/* What the run's rules say of a URL. */
typedef struct {
	Reason skip; /* NO_REASON to fetch it */
	Str gate;    /* what would change that: a seed with this root, or room in the budget of this
			name */
	bool checking;       /* it is requested, but neither kept nor followed */
	bool only_requisite; /* it is fetched only as a requisite, so it leads to no page */
} Decision;

/* What an attempt means for its request. */
typedef struct {
	UrlState state;
	Str reason;
	int status;
	Millis due;         /* of the next attempt, if it is pending */
	bool charged;       /* it used up a try */
	bool awaits_answer; /* the fault may not be its own, so it waits for a good answer */
	bool out_of_tries;  /* after which it fails */
} Outcome;

bool request_is_running(State *state, int64_t request);

/* New, to pending or skipped. Returns the request, or 0 if the site has one with that key. */
int64_t request_add(State *state, const Run *run, int64_t site, Str key, const NewUrl *found,
		    Decision decision);
/* Any, to pending or skipped with fresh tries, because the rules decide otherwise now. */
void request_decide(State *state, int64_t request, Decision decision);
/* Pending to skipped, for all that were never requested: the budget of the run, or else of that
 * host, is used up. */
void request_skip_over_budget(State *state, const Run *run, int64_t host);
/* No change of state, but its site must hear of it. Without `lower`, it only ever rises. */
void request_set_priority(State *state, int64_t request, int64_t priority, bool lower);

/* Any to unreached, for all of a run, as a pass begins. */
void request_unreach_all(State *state, const Run *run);
/* Unreached or unlinked, to pending or skipped. It is as if `found` were new, but for its page. */
void request_reach(State *state, int64_t request, const NewUrl *found, Decision decision,
		   OldPage old_page);
/* Unreached to unlinked as a pass ends. All that is skipped loses its page of an earlier pass. */
void request_unlink_all(State *state, const Run *run);
/* Any to unreached, for all that no present page leads to. */
void request_unreach_unlinked(State *state, const Run *run);
/* Unreached to dropped, since only a seed that the job has lost led to it. */
void request_drop(State *state, int64_t request);
/* Any to failed, with its page of the last good pass in place of the answer that it got. */
void request_withhold(State *state, const Run *run, int64_t request, Reason reason);
/* Any to done or failed, as its stored page says, without an attempt. */
void request_keep(State *state, int64_t request);
/* Done to pending, for its page to go to the handler that it has gained. It is not requested. */
void request_extract_again(State *state, int64_t request);
/* Pending or skipped to unlinked, for what was never fetched and was found by the old rules. */
void request_unlink_unfetched(State *state, const Run *run);
/* Notes a sitemap's lastmod. If that is new, a page that was taken from the store goes to pending.
 */
void request_note_lastmod(State *state, const Run *run, int64_t request, Millis lastmod);

/* Pending to running, in this process's pipeline. */
void request_lease(State *state, int64_t request);
/* Running to pending, at no cost. An empty `reason` keeps the last. */
void request_hand_back(State *state, int64_t request, Millis due, Str reason);
/* Running to pending, for all of a pipeline. If they were `lost`, they go behind the others. */
void request_release(State *state, int64_t pipeline, bool lost);
/* Running to done, failed, skipped or pending, after an attempt. */
void request_conclude(State *state, int64_t request, const Outcome *outcome);

/* Running to pending, without an attempt, until there has been a good answer. */
void request_await_answer(State *state, int64_t request, const Outcome *outcome);
/* Pending or running to failed, without an attempt. An empty `reason` keeps the last. */
void request_fail(State *state, int64_t request, Str reason);
/* As request_fail, now that its failure has proved its own. A refusal that is believed becomes
 * its page. */
void request_fail_as_answered(State *state, const Run *run, int64_t request);
/* Whether to believe that reason: a good page must be turned away in two passes in a row. */
bool request_believes(State *state, const Run *run, int64_t request, Str reason);
/* Pending to failed as host-down: all of a site's, or those that are only checked. False if none.
 */
bool request_give_up(State *state, int64_t site, bool all);
/* A site's pending requests get their tries back, and are due. */
void request_forgive(State *state, int64_t site);
/* Failed to pending, for all of the run that failed for a temporary reason. */
void request_retry_failed(State *state, const Run *run);
/* Drops the pages that wait for their session to be confirmed. They stay pending. */
void request_drop_held(State *state);
/* Any to none: deletes a request that should never have been found, with its responses. */
void request_forget(State *state, int64_t request);

/* Done to pending, for a redirect that came back to it spelled otherwise, or with a new cookie. */
void request_revisit(State *state, int64_t request, Str url, bool new_cookie);
/* To pending with fresh tries. False if the rules skip it, a live pipeline holds it, or it is
 * withheld. */
bool request_redo(State *state, int64_t request);

#endif
