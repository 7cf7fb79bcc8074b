#include "render/tab_state.h"

#include "render/cookie_lines.h"

/* In pixels. A longer or wider page is cut there, which bounds the browser's memory. */
enum { TALLEST_SCREENSHOT = 32000, WIDEST_SCREENSHOT = 2560 };

void tab_add_link(Tab *tab, Str text, Post post)
{
	Url url = {.keeps_route = true};
	if (url_parse(&url, text, NULL, S("")))
		tab->visit.on_link(tab->visit.owner, &url, post);
	url_free(&url);
}

static void report_end(Tab *tab, Str cookies)
{
	Rendering rendering = tab->page.rendering;
	rendering.html = buf_str(&tab->html);
	rendering.url = buf_str(&tab->url);
	rendering.screenshot = buf_str(&tab->screenshot);
	rendering.unmatched = buf_str(&tab->unmatched);
	rendering.eval_error = buf_str(&tab->eval_error);
	rendering.cookies = cookies;
	tab->page.phase = PAGE_NONE;
	tab->awaited = tab->page.evaluation = 0;
	tab->visit.on_end(tab->visit.owner, &rendering);
	buf_free(&tab->html);
	buf_free(&tab->screenshot);
	tab->url.n = tab->unmatched.n = tab->eval_error.n = 0;
}

static void on_cookies(Tab *tab, yajl_val answer)
{
	Buf after = {0}, changes = {0};
	if (cookie_lines_read(&after, message_part(answer, "result.cookies")))
		cookie_lines_compare(&changes, buf_str(&tab->cookies_before), buf_str(&after));
	report_end(tab, buf_str(&changes));
	buf_free(&after);
	buf_free(&changes);
}

static void read_cookies(Tab *tab)
{
	if (tab->visit.keeps_cookies)
		tab_await(tab, on_cookies,
			  browser_send(tab, "Storage.getCookies", "{'browserContextId':%s}",
				       tab->context));
	else
		report_end(tab, S(""));
}

static void on_screenshot(Tab *tab, yajl_val answer)
{
	message_add_bytes(&tab->screenshot, answer, "result.data");
	if (tab->screenshot.n)
		read_cookies(tab);
	else
		tab_fail(tab, VISIT_FAILED, "the browser cannot take a screenshot of the page");
}

static void on_measured(Tab *tab, yajl_val answer)
{
	double width = message_number(answer, "result.cssContentSize.width");
	double height = message_number(answer, "result.cssContentSize.height");
	if (height > TALLEST_SCREENSHOT || width > WIDEST_SCREENSHOT)
		tab->page.rendering.gaps |= GAP_SCREENSHOT;
	tab_await(tab, on_screenshot,
		  tab_send(tab, "Page.captureScreenshot",
			   "{'captureBeyondViewport':true,'optimizeForSpeed':true,"
			   "'clip':{'x':0,'y':0,'width':%d,'height':%d,'scale':1}}",
			   (int)MIN(width, WIDEST_SCREENSHOT),
			   (int)MIN(height, TALLEST_SCREENSHOT)));
}

void tab_finish(Tab *tab)
{
	tab->page.phase = PAGE_ENDING;
	tab->page.watch = stopwatch_start();
	tab->page.evaluation = 0;
	/* Its clock may still be running, which the next page must not inherit. */
	tab->broken |= tab->page.clock_runs || tab->page.open_requests;
	if (tab->page.rendering.end == VISIT_RENDERED &&
	    opt_has(tab->settings->options, OPT_SCREENSHOTS))
		tab_await(tab, on_measured, tab_send(tab, "Page.getLayoutMetrics", "{}"));
	else
		read_cookies(tab);
}

void tab_redirect(Tab *tab, Str url)
{
	buf_set(&tab->url, url);
	tab->page.rendering.end = VISIT_REDIRECTED;
	tab->broken = true;
	tab_finish(tab);
}

void tab_fail(Tab *tab, VisitEnd end, const char *why)
{
	tab->broken = true;
	if (tab->page.phase == PAGE_NONE)
		return;
	tab->page.rendering = (Rendering){.end = end, .why = why};
	report_end(tab, S(""));
}
