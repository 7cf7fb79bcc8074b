#include "render/tab.h"

#include "render/cookie_lines.h"
#include "render/requests.h"
#include "render/settle.h"
#include "render/tab_state.h"

/* How long the browser may take over a step that runs none of this page's scripts. */
#define BROWSER_TIMEOUT MINUTE
/* In a used tab, the last page may loop as it is unloaded. */
#define UNLOAD_TIMEOUT (3 * SECOND)
/* A tab's process grows with each page, so it is replaced after this many. */
enum { MOST_VISITS = 50 };

static const char clocks_script[] =
#include "clocks.js.inc"
	;
static const char prefetch_script[] =
#include "prefetch.js.inc"
	;

static void load(Tab *tab);

/* Keeps an id that the browser has given. Without one, the tab fails. */
static bool keep_id(Tab *tab, char **id, yajl_val answer, const char *path)
{
	Str text = str_of(message_text(answer, path));
	if (!text.n) {
		tab_fail(tab, VISIT_LOST, "the browser cannot open a tab");
		return false;
	}
	free(*id);
	*id = str_dup(text);
	return true;
}

static void on_open(Tab *tab, yajl_val answer)
{
	(void)answer;
	tab->is_open = true;
	if (tab->page.phase == PAGE_LOADING)
		load(tab);
}

static void on_session(Tab *tab, yajl_val answer)
{
	if (!keep_id(tab, &tab->session, answer, "result.sessionId"))
		return;
	tab_send(tab, "Inspector.enable", "{}");
	tab_send(tab, "Page.enable", "{}");
	tab_send(tab, "Fetch.enable", "{}");
	/* The full Chromium draws no frames for a tab that it takes to be hidden. */
	tab_send(tab, "Emulation.setFocusEmulationEnabled", "{'enabled':true}");
	if (tab->settings->storage.script.n)
		tab_send(tab, "Page.addScriptToEvaluateOnNewDocument",
			 "{'source':%S,'worldName':'swim-storage'}",
			 buf_str(&tab->settings->storage.script));
	/* Pages are laid out for a usual screen, but only the tiny window has to be painted. */
	tab_send(
		tab, "Emulation.setDeviceMetricsOverride",
		"{'width':1280,'height':720,'screenWidth':1280,'screenHeight':720,'deviceScaleFactor':1,'mobile':false,'dontSetVisibleSize':true}");
	tab_await(tab, on_open,
		  tab_send(tab, "Emulation.setVirtualTimePolicy", "{'policy':'pause'}"));
}

static void on_target(Tab *tab, yajl_val answer)
{
	if (keep_id(tab, &tab->target, answer, "result.targetId"))
		tab_await(tab, on_session,
			  browser_send(tab, "Target.attachToTarget",
				       "{'targetId':%s,'flatten':true}", tab->target));
}

static void on_context(Tab *tab, yajl_val answer)
{
	if (!keep_id(tab, &tab->context, answer, "result.browserContextId"))
		return;
	browser_send(tab, "Browser.setDownloadBehavior",
		     "{'behavior':'deny','browserContextId':%s}", tab->context);
	/* If its toolbar leaves a window no room, the full Chromium draws one frame a second. */
	tab_await(
		tab, on_target,
		browser_send(
			tab, "Target.createTarget",
			"{'url':'about:blank','browserContextId':%s,'newWindow':true,'width':16,'height':300}",
			tab->context));
}

Tab *tab_open(DevTools *devtools, const TabSettings *settings)
{
	Tab *tab = mem_new(sizeof *tab);
	tab->devtools = devtools;
	tab->settings = settings;
	tab_await(tab, on_context, browser_send(tab, "Target.createBrowserContext", "{}"));
	return tab;
}

void tab_close(Tab *tab)
{
	if (tab->context)
		browser_send(tab, "Target.disposeBrowserContext", "{'browserContextId':%s}",
			     tab->context);
	free(tab->context);
	free(tab->target);
	free(tab->session);
	free(tab->script);
	buf_free(&tab->html);
	buf_free(&tab->url);
	buf_free(&tab->cookies_before);
	buf_free(&tab->screenshot);
	buf_free(&tab->unmatched);
	buf_free(&tab->eval_error);
	url_free(&tab->document_url);
	free(tab);
}

static void on_navigated(Tab *tab, yajl_val answer)
{
	if (*message_text(answer, "result.errorText") || message_part(answer, "error"))
		tab_fail(tab, tab->visits > 1 ? VISIT_LOST : VISIT_FAILED,
			 "the browser refused the page");
}

static void navigate(Tab *tab, yajl_val answer)
{
	(void)answer;
	tab_await(tab, on_navigated,
		  tab_send(tab, "Page.navigate", "{'url':%S}", url_text(tab->visit.url)));
}

static void on_script_added(Tab *tab, yajl_val answer)
{
	if (!keep_id(tab, &tab->script, answer, "result.identifier"))
		return;
	/* If only the fragment changed, the last page would stay and be told to show this one. */
	if (tab->visits > 1 && tab->visit.url->route_length)
		tab_await(tab, navigate, tab_send(tab, "Page.navigate", "{'url':'about:blank'}"));
	else
		navigate(tab, NULL);
}

static void add_clocks_script(Tab *tab)
{
	if (tab->script)
		tab_send(tab, "Page.removeScriptToEvaluateOnNewDocument", "{'identifier':%s}",
			 tab->script);
	Buf call = {0};
	buf_printf(&call, "(%s)(%lld);", clocks_script, (long long)clock_now());
	if (opt_has(tab->settings->options, OPT_CAPTURE))
		buf_add(&call, str_of(prefetch_script));
	tab_await(tab, on_script_added,
		  tab_send(tab, "Page.addScriptToEvaluateOnNewDocument", "{'source':%S}",
			   buf_str(&call)));
	buf_free(&call);
}

static void on_cookies_given(Tab *tab, yajl_val answer)
{
	tab->cookies_before.n = 0;
	cookie_lines_read(&tab->cookies_before, message_part(answer, "result.cookies"));
	add_clocks_script(tab);
}

static void on_cleared(Tab *tab, yajl_val answer)
{
	(void)answer;
	if (!tab->visit.keeps_cookies) {
		add_clocks_script(tab);
		return;
	}
	cookie_lines_give(tab->devtools, tab->context, tab->visit.cookies, tab->visit.url,
			  &tab->settings->storage.cross_site);
	tab_await(tab, on_cookies_given,
		  browser_send(tab, "Storage.getCookies", "{'browserContextId':%s}", tab->context));
}

/* A page must come out the same whichever pages the tab had before it. */
static void load(Tab *tab)
{
	if (tab->visits == 1) {
		on_cleared(tab, NULL);
		return;
	}
	browser_send(tab, "Storage.clearCookies", "{'browserContextId':%s}", tab->context);
	tab_await(tab, on_cleared,
		  tab_send(tab, "Storage.clearDataForOrigin", "{'origin':%S,'storageTypes':'all'}",
			   url_origin(tab->visit.url)));
}

void tab_visit(Tab *tab, const Visit *visit)
{
	tab->visit = *visit;
	tab->page = (PageProgress){
		.phase = PAGE_LOADING, .reloads_left = 1, .watch = stopwatch_start()};
	tab->visits++;
	if (tab->is_open)
		load(tab);
}

/* A refresh is not taken for a redirect: it stays in the page, where swim-extract finds it. */
static void on_navigation(Tab *tab, yajl_val event)
{
	Str reason = str_of(message_text(event, "reason")),
	    target = str_of(message_text(event, "url"));
	Url url = {0};
	if (!tab->page.operated && message_is(event, "frameId", tab->target) &&
	    message_is(event, "disposition", "currentTab") &&
	    str_listed(S("scriptInitiated anchorClick formSubmissionGet"), ' ', reason) &&
	    url_parse(&url, target, NULL, S("")) &&
	    !str_eq(url_text(&url), url_text(&tab->document_url)))
		tab_redirect(tab, target);
	url_free(&url);
}

static void on_new_document(Tab *tab, yajl_val event)
{
	PageProgress *page = &tab->page;
	if (!message_is(event, "frame.id", tab->target) || !page->documents ||
	    message_is(event, "frame.url", "about:blank"))
		return;
	page->world = 0;
	if (page->phase == PAGE_LOADING)
		settle_begin(tab);
}

static void take_event(Tab *tab, Str name, yajl_val event)
{
	PagePhase phase = tab->page.phase;
	bool arrived = phase == PAGE_RUNNING;
	if (str_eq(name, S("Fetch.requestPaused")))
		request_take(tab, event);
	else if (str_eq(name, S("Page.javascriptDialogOpening")))
		tab_send(tab, "Page.handleJavaScriptDialog", "{'accept':%b}",
			 message_is(event, "type", "beforeunload"));
	else if (str_eq(name, S("Inspector.targetCrashed")) ||
		 str_eq(name, S("Inspector.detached")))
		tab_fail(tab, arrived ? VISIT_FAILED : VISIT_LOST,
			 "the page crashed the tab, or ran out of memory");
	else if (str_eq(name, S("Page.frameNavigated")))
		on_new_document(tab, event);
	else if (str_eq(name, S("Page.frameRequestedNavigation")) && arrived)
		on_navigation(tab, event);
	else if (str_eq(name, S("Page.windowOpen")) && arrived && tab->page.operated)
		tab_add_link(tab, str_of(message_text(event, "url")), (Post){0});
	else if (str_eq(name, S("Emulation.virtualTimeBudgetExpired")))
		tab->page.clock_runs = false;
}

void tab_take(Tab *tab, yajl_val message)
{
	if (tab->awaited && message_number(message, "id") == tab->awaited) {
		tab->awaited = 0;
		tab->on_answer(tab, message);
	} else if (tab->page.evaluation && message_number(message, "id") == tab->page.evaluation) {
		settle_take_evaluation(tab, message);
	} else if (tab->session && message_is(message, "sessionId", tab->session)) {
		take_event(tab, str_of(message_text(message, "method")),
			   message_part(message, "params"));
	}
}

void tab_tick(Tab *tab)
{
	PagePhase phase = tab->page.phase;
	if (phase == PAGE_NONE)
		return;
	Millis taken = stopwatch_read(&tab->page.watch);
	if (phase == PAGE_RUNNING)
		settle_tick(tab, taken);
	else if (phase == PAGE_LOADING && tab->visits > 1 && taken > UNLOAD_TIMEOUT)
		tab_fail(tab, VISIT_LOST, "the tab does not answer");
	else if (taken > BROWSER_TIMEOUT)
		tab_fail(tab, VISIT_NO_BROWSER, "the browser does not answer");
}

Millis tab_due(const Tab *tab)
{
	const PageProgress *page = &tab->page;
	Millis sleep = page->phase == PAGE_RUNNING ? page->wake - page->watch.counted : 0;
	return page->phase == PAGE_NONE
		       ? INT64_MAX
		       : page->watch.looked + (sleep > 0 ? MIN(sleep, SETTLE_TICK) : SETTLE_TICK);
}

bool tab_is_reusable(const Tab *tab)
{
	return tab->page.phase == PAGE_NONE && !tab->broken && tab->visits < MOST_VISITS;
}
