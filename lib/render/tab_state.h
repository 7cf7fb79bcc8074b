/* What the files of a tab share: its state, sending commands, and ending a visit. */
#ifndef SWIM_TAB_STATE_H
#define SWIM_TAB_STATE_H

#include "render/visit.h"

/* Takes the answer to a command, which has either "result" or "error". */
typedef void OnAnswer(Tab *tab, yajl_val answer);

typedef enum { PAGE_NONE, PAGE_LOADING, PAGE_RUNNING, PAGE_ENDING } PagePhase;

/* How far the present page has got. Zeroed for each. */
typedef struct {
	PagePhase phase;
	Stopwatch watch;
	Millis wake;      /* by `watch`: nothing is done before then */
	Millis frame_due; /* likewise, for the answer to an inspection */
	int documents, reloads_left, requests, open_requests;
	int world; /* the context in which inspect.js is loaded, or 0 */
	int rounds, promise_waits;
	Millis brief_round; /* the length of the next round, if it is not a whole one */
	bool clock_runs;
	bool inspected; /* since the last round ended */
	bool active;    /* it has made a request since it was last inspected */
	bool idle;      /* it made no request in the last round */
	bool streams;   /* it listens for events, so it may never be complete */
	bool found;     /* --wait-for has matched, or is not given */
	bool overdue, clock_forced, last_look; /* the stages after --render-time */

	size_t step;     /* the present one */
	int64_t actions; /* its clicks or scrolls so far */
	bool acted;      /* a click or a script has run */
	bool operated;   /* or may just have, so a navigation is now a link */
	int evaluation;  /* the id of the command that runs --eval, until it is answered */
	Rendering rendering;
} PageProgress;

struct Tab {
	DevTools *devtools;
	const TabSettings *settings;
	char *context, *target, *session, *script; /* the browser's ids; NULL until it gives them */
	bool is_open, broken;
	int visits;

	int awaited; /* the id of the one command whose answer matters, or 0 */
	OnAnswer *on_answer;

	Visit visit;
	PageProgress page;
	Url document_url; /* as the browser spells it, without a fragment */
	Buf html, url, cookies_before, screenshot, unmatched, eval_error;
};

/* Send a command to the tab or to the browser; see devtools_send. */
#define tab_send(tab, ...) devtools_send((tab)->devtools, (tab)->session, __VA_ARGS__)
#define browser_send(tab, ...) devtools_send((tab)->devtools, NULL, __VA_ARGS__)

/* Has the answer to the command `id` passed on, in place of any that was awaited. */
static inline void tab_await(Tab *tab, OnAnswer *on_answer, int id)
{
	tab->awaited = id;
	tab->on_answer = on_answer;
}

/* Tells the owner of a link that a click or a script gave, if it is a valid URL. */
void tab_add_link(Tab *tab, Str text, Post post);
/* Ends the visit with `page.rendering`, once any screenshot and cookies have been read. */
void tab_finish(Tab *tab);
/* Likewise, as a redirect. */
void tab_redirect(Tab *tab, Str url);
/* Ends the visit, if there is one, at once. The tab is of no more use. */
void tab_fail(Tab *tab, VisitEnd end, const char *why);

#endif
