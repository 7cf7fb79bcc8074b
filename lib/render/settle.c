#include "render/settle.h"

#include "render/tab_state.h"

/* Virtual time. The two rounds that every page gets cover its timers of up to 10 s. */
#define ROUND (5 * SECOND)
/* Virtual time for a list to fill the screen that it has been scrolled to. */
#define SCROLL_ROUND SECOND
/* Between looks for --wait-for, in both kinds of time. */
#define WAIT_STEP ((Millis)200)
/* Real time, for other threads: where the end of their work cannot be seen, and where it can. */
#define THREAD_WAIT ((Millis)500)
#define PROMISE_WAIT ((Millis)15)
/* Real time for a frame to be drawn, before the clock is moved on to help it. */
#define FRAME_WAIT ((Millis)500)
/* Real time after --render-time: for each stage of finish_overdue, and for all of them. */
#define OVERDUE_STEP SECOND
#define OVERDUE_TIME (5 * SECOND)
/* A page that makes requests in so many rounds on end is polling. */
enum { MOST_ROUNDS = 4, MOST_PROMISE_WAITS = 200 };

/* Each of these is a function that loads inspect.js with what it needs, and calls it. */
static const char load_and_inspect[] = "question => { let operator;\n"
#include "markup.js.inc"

#include "inspect.js.inc"
				       "return (globalThis.inspect = inspect)(question); }";

static const char load_and_operate[] = "question => { let operator;\n"
#include "markup.js.inc" /* NOLINT(readability-duplicate-include) */

#include "snapshots.js.inc"

#include "rows.js.inc"

#include "operate.js.inc"

#include "inspect.js.inc" /* NOLINT(readability-duplicate-include) */
				       "return (globalThis.inspect = inspect)(question); }";

static void run_clock(Tab *tab, const char *policy, Millis budget)
{
	tab->page.clock_runs = true;
	/* The count lets timers run in a page that always has another task to do first. */
	tab_send(tab, "Emulation.setVirtualTimePolicy",
		 "{'policy':%s,'budget':%d,'maxVirtualTimeTaskStarvationCount':1000}", policy,
		 (int)budget);
}

/* A script of --eval gets short rounds, so that frames are drawn while it waits. */
static void run_round(Tab *tab)
{
	PageProgress *page = &tab->page;
	Millis brief = page->evaluation ? WAIT_STEP : page->brief_round;
	page->brief_round = 0;
	page->inspected = false;
	page->active |= brief > 0;
	run_clock(tab, "pauseIfNetworkFetchesPending",
		  brief                           ? brief
		  : page->rounds++ >= MOST_ROUNDS ? WAIT_STEP
						  : ROUND);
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

/* Whether the page is taken as soon as it has what --wait-for names, quiet or not. */
static bool is_eager(const Tab *tab)
{
	return opt_has(tab->settings->options, OPT_WAIT_FOR) && !tab->settings->steps.n;
}

static const Step *present_step(const Tab *tab)
{
	const Steps *steps = &tab->settings->steps;
	return tab->page.step < steps->n ? &steps->at[tab->page.step] : NULL;
}

static void end_step(PageProgress *page)
{
	page->step++;
	page->actions = 0;
	page->reloads_left = 1;
}

static void end_all_steps(Tab *tab)
{
	tab->page.step = tab->settings->steps.n;
}

/* The page must go quiet all over again. */
static void start_over(PageProgress *page)
{
	page->active = true;
	page->rounds = page->promise_waits = 0;
}

static void note_unmatched(Tab *tab, const char *selector)
{
	buf_add(&tab->unmatched, str_of(selector));
	buf_addc(&tab->unmatched, '\0');
}

static void take_markup(Tab *tab, yajl_val seen)
{
	PageProgress *page = &tab->page;
	const Options *options = tab->settings->options;
	Str url = str_of(message_text(seen, "url"));
	if (!str_starts(url, url_origin(tab->visit.url))) {
		tab_fail(tab, VISIT_FAILED,
			 "the page replaced itself with one that is not on the web");
		return;
	}
	Url now = {0};
	if (url_parse(&now, url, NULL, S("")) &&
	    !str_eq(url_path(&now), url_path(&tab->document_url)))
		buf_set(&tab->url, url);
	url_free(&now);
	yajl_val html = message_part(seen, "html");
	bool fits =
		YAJL_IS_STRING(html) && (int64_t)buf_set(&tab->html, str_of(html->u.string)).n <=
						opt_int(options, OPT_MAX_SIZE);
	bool went_quiet =
		page->idle && !page->overdue && !page->streams && !message_flag(seen, "busy");
	page->rendering.end = fits ? VISIT_RENDERED : VISIT_TOO_LARGE;
	page->rendering.settled =
		page->found && !present_step(tab) && (went_quiet || opt_has(options, OPT_WAIT_FOR));
	if (!page->found)
		note_unmatched(tab, opt_text(options, OPT_WAIT_FOR));
	else if (page->overdue && !page->rendering.settled)
		page->rendering.gaps |= GAP_TIME;
	if (page->evaluation)
		buf_set(&tab->eval_error, S("it had not ended after --render-time"));
	tab->broken |= page->overdue;
	tab_finish(tab);
}

void settle_take_evaluation(Tab *tab, yajl_val answer)
{
	PageProgress *page = &tab->page;
	page->evaluation = 0;
	/* An error of the protocol means that the script has reloaded its page. */
	if (message_part(answer, "result.exceptionDetails")) {
		buf_set(&tab->eval_error, message_exception(answer));
		end_all_steps(tab);
	} else {
		end_step(page);
	}
	start_over(page);
}

static void note_action(Tab *tab, const Step *step)
{
	PageProgress *page = &tab->page;
	page->actions++;
	page->acted |= step->kind != OPT_SCROLL;
	page->operated = page->acted;
	if (step->kind == OPT_EVAL)
		page->evaluation = tab_send(
			tab, "Runtime.evaluate",
			"{'expression':%s,'awaitPromise':true,'userGesture':true}", step->script);
}

static void inspect(Tab *tab);

/* Acts on the answer of `operate` in operate.js. */
static void take_outcome(Tab *tab, const Step *step, yajl_val outcome)
{
	PageProgress *page = &tab->page;
	bool cut = message_flag(outcome, "cut");
	if (message_part(outcome, "link")) {
		tab_add_link(tab, str_of(message_text(outcome, "link")), (Post){0});
		if (cut || page->step + 1 < tab->settings->steps.n)
			page->rendering.gaps |= GAP_NAVIGATION;
		end_all_steps(tab);
	} else if (message_flag(outcome, "done")) {
		if (cut)
			page->rendering.gaps |= step->kind == OPT_CLICK ? GAP_CLICKS : GAP_SCROLLS;
		if (step->kind == OPT_CLICK && !page->actions && !message_flag(outcome, "matched"))
			note_unmatched(tab, step->selector);
		end_step(page);
	} else {
		if (message_flag(outcome, "acted"))
			note_action(tab, step);
		page->brief_round = message_flag(outcome, "moving") ? SCROLL_ROUND : 0;
		start_over(page);
		return;
	}
	inspect(tab);
}

static void on_inspected(Tab *tab, yajl_val answer)
{
	PageProgress *page = &tab->page;
	yajl_val seen = message_part(answer, "result.result.value");
	yajl_val outcome = message_part(seen, "outcome");
	page->found |= message_flag(seen, "found");
	page->operated = page->acted;
	if (message_flag(seen, "ready")) {
		take_markup(tab, seen);
	} else if (!YAJL_IS_OBJECT(seen) && page->last_look) {
		tab_fail(tab, VISIT_FAILED, "the page's DOM cannot be read");
	} else if (outcome && present_step(tab)) {
		take_outcome(tab, present_step(tab), outcome);
	} else if (message_flag(seen, "unseen")) {
		page->wake = page->watch.counted + THREAD_WAIT;
	} else if (message_flag(seen, "promised")) {
		page->promise_waits++;
		page->brief_round = WAIT_STEP;
		page->wake = page->watch.counted + PROMISE_WAIT;
	} else if (!page->evaluation && (!page->inspected || page->rounds >= MOST_ROUNDS)) {
		page->wake = page->watch.counted + WAIT_STEP;
	}
}

/* inspect.js and operate.js describe the question. */
static void ask(Tab *tab, const char *function)
{
	PageProgress *page = &tab->page;
	const Options *options = tab->settings->options;
	const Step *step = present_step(tab);
	const char *kind = page->evaluation ? "running" : step ? option_table[step->kind].name : "";
	/* What a click causes may be reported before the answer that tells of the click. */
	if (step && step->kind == OPT_CLICK && page->inspected &&
	    (page->idle || page->rounds >= MOST_ROUNDS)) {
		page->operated = true;
		/* A reload at a later click would lose the rows that have been kept. */
		page->reloads_left = !page->actions;
	}
	page->frame_due = page->watch.counted + FRAME_WAIT;
	tab_await(tab, on_inspected,
		  tab_send(tab, "Runtime.callFunctionOn",
			   "{'executionContextId':%d,'functionDeclaration':%s,'awaitPromise':true,"
			   "'userGesture':%b,'returnByValue':true,'arguments':[{'value':{"
			   "'selector':%S,'found':%b,'eager':%b,'quiet':%b,'idle':%b,'polling':%b,"
			   "'patient':%b,'last':%b,'limit':%d,'step':{"
			   "'kind':%s,'selector':%s,'allowed':%b,'waits':%b,'scrolls':%b}}}]}",
			   page->world, function, step && step->kind == OPT_CLICK,
			   opt_str(options, OPT_WAIT_FOR), page->found, is_eager(tab),
			   page->inspected, page->idle, page->rounds >= MOST_ROUNDS,
			   page->promise_waits < MOST_PROMISE_WAITS, page->last_look,
			   (int)opt_int(options, OPT_MAX_SIZE), kind, step ? step->selector : "",
			   step && page->actions < step->limit, step && step->waits,
			   opt_int(options, OPT_SCROLL) > 0));
}

static void on_world(Tab *tab, yajl_val answer)
{
	tab->page.world = (int)message_number(answer, "result.executionContextId");
	ask(tab, tab->settings->steps.n ? load_and_operate : load_and_inspect);
}

static void inspect(Tab *tab)
{
	if (tab->page.world)
		ask(tab, "question => inspect(question)");
	else
		tab_await(tab, on_world,
			  tab_send(tab, "Page.createIsolatedWorld",
				   "{'frameId':%s,'worldName':'swim'}", tab->target));
}

static void look(Tab *tab)
{
	PageProgress *page = &tab->page;
	page->inspected = is_quiet(page);
	page->idle = !page->active;
	page->active &= !page->inspected;
	inspect(tab);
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
		look(tab);
	} else if (!page->last_look && !page->clock_forced && late > OVERDUE_STEP) {
		page->clock_forced = true;
		run_clock(tab, "advance", ROUND);
	} else if (late > OVERDUE_TIME) {
		tab_fail(
			tab, VISIT_FAILED,
			page->evaluation
				? "the script of --eval, or one of the page, was still running after --render-time"
				: "a script of the page was still running after --render-time");
	}
}

/* After a slow frame, the browser may put off the next one by a clock that stands still. */
static void help_frame(Tab *tab)
{
	tab->page.frame_due = tab->page.watch.counted + FRAME_WAIT;
	run_clock(tab, "pauseIfNetworkFetchesPending", WAIT_STEP);
}

void settle_tick(Tab *tab, Millis taken)
{
	PageProgress *page = &tab->page;
	Millis late = taken - opt_int(tab->settings->options, OPT_RENDER_TIME);
	if (late >= 0)
		finish_overdue(tab, late);
	else if (tab->awaited && page->world && !page->clock_runs && taken > page->frame_due)
		help_frame(tab);
	else if (tab->awaited || taken < page->wake || (page->inspected && page->clock_runs))
		return;
	else if (page->inspected)
		run_round(tab);
	else if (is_quiet(page) || is_eager(tab))
		look(tab);
}
