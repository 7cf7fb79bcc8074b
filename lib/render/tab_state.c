#include "render/tab_state.h"

#include "render/cookie_lines.h"

static void report_end(Tab *tab, Str cookies)
{
	Rendering rendering = tab->page.rendering;
	rendering.html = buf_str(&tab->html);
	rendering.url = buf_str(&tab->url);
	rendering.cookies = cookies;
	tab->page.phase = PAGE_NONE;
	tab->awaited = 0;
	tab->visit.on_end(tab->visit.owner, &rendering);
	buf_free(&tab->html);
}

static void on_cookies(Tab *tab, yajl_val answer)
{
	Buf after = {0}, changes = {0};
	if (cookie_lines_read(&after, answer))
		cookie_lines_compare(&changes, buf_str(&tab->cookies_before), buf_str(&after));
	report_end(tab, buf_str(&changes));
	buf_free(&after);
	buf_free(&changes);
}

void tab_finish(Tab *tab)
{
	tab->page.phase = PAGE_ENDING;
	tab->page.watch = stopwatch_start();
	/* Its clock may still be running, which the next page must not inherit. */
	tab->broken |= tab->page.clock_runs || tab->page.open_requests;
	if (tab->visit.keeps_cookies)
		tab_await(tab, on_cookies,
			  browser_send(tab, "Storage.getCookies", "{'browserContextId':%s}",
				       tab->context));
	else
		report_end(tab, S(""));
}

void tab_fail(Tab *tab, VisitEnd end, const char *why)
{
	tab->broken = true;
	if (tab->page.phase == PAGE_NONE)
		return;
	tab->page.rendering = (Rendering){.end = end, .why = why};
	report_end(tab, S(""));
}
