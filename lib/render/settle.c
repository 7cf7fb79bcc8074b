#include "render/settle.h"

#include "render/tab_state.h"

/* Virtual time. The two rounds that every page gets cover its timers of up to 10 s. */
#define ROUND (5 * SECOND)
/* Between steps of scrolling in virtual time, and between looks for --wait-for in both. */
#define WAIT_STEP ((Millis)200)
/* Real time, for other threads to do what they were given. */
#define THREAD_WAIT ((Millis)500)
/* Real time after --render-time: for each step of finish_overdue, and for all of them. */
#define OVERDUE_STEP SECOND
#define OVERDUE_TIME (5 * SECOND)
/* A page that makes requests in so many rounds on end is polling. */
enum { MOST_ROUNDS = 4 };

static const char inspect_script[] =
#include "inspect.js.inc"
	;

static void run_clock(Tab *tab, const char *policy, Millis budget)
{
	tab->page.clock_runs = true;
	tab->page.inspected = false;
	/* The count lets timers run in a page that always has another task to do first. */
	tab_send(tab, "Emulation.setVirtualTimePolicy",
		 "{'policy':%s,'budget':%d,'maxVirtualTimeTaskStarvationCount':1000}", policy,
		 (int)budget);
}

static void run_round(Tab *tab)
{
	bool brief = tab->page.scrolling || tab->page.rounds++ >= MOST_ROUNDS;
	run_clock(tab, "pauseIfNetworkFetchesPending", brief ? WAIT_STEP : ROUND);
}

void settle_begin(Tab *tab)
{
	tab->awaited = 0;
	tab->page.phase = PAGE_RUNNING;
	tab->page.watch = stopwatch_start();
	tab->page.active = true;
	run_round(tab);
}

static bool is_quiet(const PageProgress *page)
{
	return !page->clock_runs && !page->open_requests;
}

/* Whether the page must go quiet, rather than be taken as soon as it has what --wait-for names. */
static bool waits_for_quiet(const Options *options)
{
	return !opt_has(options, OPT_WAIT_FOR) || opt_int(options, OPT_SCROLL);
}

static void take_markup(Tab *tab, yajl_val seen)
{
	PageProgress *page = &tab->page;
	Str url = str_of(message_text(seen, "url"));
	if (!str_starts(url, url_origin(tab->visit.url))) {
		tab_fail(tab, VISIT_FAILED,
			 "the page replaced itself with one that is not on the web");
		return;
	}
	buf_set(&tab->url, url);
	yajl_val html = message_part(seen, "html");
	bool fits =
		YAJL_IS_STRING(html) && (int64_t)buf_set(&tab->html, str_of(html->u.string)).n <=
						opt_int(tab->options, OPT_MAX_SIZE);
	bool went_quiet = page->idle && !page->overdue && !page->streams;
	page->rendering.end = fits ? VISIT_RENDERED : VISIT_TOO_LARGE;
	page->rendering.settled =
		message_flag(seen, "found") && (went_quiet || opt_has(tab->options, OPT_WAIT_FOR));
	tab->broken |= page->overdue;
	tab_finish(tab);
}

static void on_inspected(Tab *tab, yajl_val answer)
{
	PageProgress *page = &tab->page;
	yajl_val seen = message_part(answer, "result.result.value");
	if (message_flag(seen, "ready")) {
		take_markup(tab, seen);
		return;
	}
	if (page->last_look) {
		tab_fail(tab, VISIT_FAILED, "the page's DOM cannot be read");
		return;
	}
	bool scrolled = message_flag(seen, "scrolled");
	page->scrolling = message_flag(seen, "scrolling");
	page->scrolls += scrolled && !page->scrolling;
	page->active |= scrolled;
	page->rounds = scrolled ? 0 : page->rounds;
	if (message_flag(seen, "threadsBusy"))
		page->wake = page->watch.counted + THREAD_WAIT;
	else if (!page->inspected || page->rounds >= MOST_ROUNDS)
		page->wake = page->watch.counted + WAIT_STEP;
}

static void on_world(Tab *tab, yajl_val answer)
{
	PageProgress *page = &tab->page;
	const Options *options = tab->options;
	bool quiet = page->inspected && !page->last_look;
	tab_await(
		tab, on_inspected,
		tab_send(
			tab, "Runtime.callFunctionOn",
			"{'executionContextId':%d,'functionDeclaration':%s,'awaitPromise':true,"
			"'returnByValue':true,'arguments':[{'value':{'selector':%S,'quiet':%b,"
			"'scroll':%b,'idle':%b,'polling':%b,'needsQuiet':%b,'last':%b,'limit':%d}}]}",
			(int)message_number(answer, "result.executionContextId"), inspect_script,
			opt_str(options, OPT_WAIT_FOR), quiet,
			quiet && page->scrolls < opt_int(options, OPT_SCROLL), quiet && page->idle,
			quiet && page->rounds >= MOST_ROUNDS, waits_for_quiet(options),
			page->last_look, (int)opt_int(options, OPT_MAX_SIZE)));
}

static void inspect(Tab *tab)
{
	PageProgress *page = &tab->page;
	page->inspected = is_quiet(page);
	page->idle = !page->active;
	page->active &= !page->inspected;
	tab_await(tab, on_world,
		  tab_send(tab, "Page.createIsolatedWorld", "{'frameId':%s,'worldName':'swim'}",
			   tab->target));
}

/* The page gets to finish its round, without the responses that it waits for if need be. */
static void finish_overdue(Tab *tab, Millis late)
{
	PageProgress *page = &tab->page;
	if (!page->overdue) {
		page->overdue = true;
		tab->awaited = 0;
		tab->visit.on_overdue(tab->visit.owner);
	} else if (!page->last_look && (!page->clock_runs || late > 2 * OVERDUE_STEP)) {
		page->last_look = true;
		inspect(tab);
	} else if (!page->last_look && !page->clock_forced && late > OVERDUE_STEP) {
		page->clock_forced = true;
		run_clock(tab, "advance", ROUND);
	} else if (late > OVERDUE_TIME) {
		tab_fail(tab, VISIT_FAILED,
			 "a script of the page was still running after --render-time");
	}
}

void settle_tick(Tab *tab, Millis taken)
{
	PageProgress *page = &tab->page;
	Millis late = taken - opt_int(tab->options, OPT_RENDER_TIME);
	if (late >= 0)
		finish_overdue(tab, late);
	else if (tab->awaited || taken < page->wake)
		return;
	else if (page->inspected)
		run_round(tab);
	else if (is_quiet(page) || !waits_for_quiet(tab->options))
		inspect(tab);
}
