/* swim-render: swim-fetch, with each HTML page put through a browser on its way out. */
#include "base/pattern.h"
#include "common/cli.h"
#include "common/fetch_stage.h"
#include "render/tabs.h"

/* With this many pages waiting for a tab, no more are fetched. */
enum { MOST_WAITING = 64 };

typedef struct {
	Tabs tabs;
	ARRAY(Pattern) matches;
	Buf fetched;
	/* The bare URLs of the input, which decide where credentials go. One with a login is keyed
	 * by its text, and any other by its origin. */
	Map typed;
	bool stopping;
} Renderer;

/* Outlives main, so that the browser's folder is removed when the program dies too. */
static Renderer renderer;

static void stop_browser(void)
{
	browser_stop(&renderer.tabs.browser);
}

static void note_url(const Url *url)
{
	Str key = url->login.n ? url_text(url) : url_origin(url);
	if (map_get(&renderer.typed, key))
		return;
	Url *copy = mem_new(sizeof *copy);
	url_copy(copy, url);
	map_put(&renderer.typed, key, copy);
}

static const Url *typed_url_of(const Record *page)
{
	Url url = {.keeps_route = true};
	Buf scratch = {0};
	const Url *typed = NULL;
	if (!page->field[F_ID].n &&
	    url_parse(&url, record_value(page, F_URL, &scratch), NULL, S("")) &&
	    !(typed = map_get(&renderer.typed, url_text(&url))))
		typed = map_get(&renderer.typed, url_origin(&url));
	url_free(&url);
	buf_free(&scratch);
	return typed;
}

static void free_url(void *url)
{
	url_free(url);
	free(url);
}

static bool is_chosen(const Url *url)
{
	for (size_t i = 0; i < renderer.matches.n; i++)
		if (pattern_find(&renderer.matches.at[i], url_text(url), 0) != MATCH_NONE)
			return true;
	return !renderer.matches.n;
}

static void take_record(Str line, Buf *out)
{
	Record page;
	RenderJob *job = record_parse(&page, line) && page.kind == RECORD_PAGE
				 ? render_job_new(&page)
				 : NULL;
	if (job && is_chosen(&job->url)) {
		job->typed = typed_url_of(&page);
		tabs_add(&renderer.tabs, job);
		return;
	}
	if (job)
		render_job_free(job);
	buf_add(out, line);
	buf_addc(out, '\n');
}

static void step(Fetcher *fetcher, Buf *out)
{
	Tabs *tabs = &renderer.tabs;
	tabs->relay.fetcher = fetcher;
	tabs->out = out;
	for (Str lines = buf_str(&renderer.fetched); lines.n;)
		take_record(str_cut(&lines, '\n'), out);
	buf_free(&renderer.fetched);
	if (renderer.stopping)
		tabs_hand_back(tabs);
	must(tabs_step(tabs));
	fetcher_pause(fetcher, tabs->waiting.n >= MOST_WAITING || out->n >= OUTPUT_BACKLOG);
}

static struct pollfd poll_for(void)
{
	const Browser *browser = &renderer.tabs.browser;
	return (struct pollfd){.fd = browser->pid ? browser->devtools.fd : -1,
			       .events = POLLIN |
					 (devtools_has_unsent(&browser->devtools) ? POLLOUT : 0)};
}

static Micros timeout(void)
{
	Millis due = tabs_due(&renderer.tabs);
	return renderer.fetched.n ? 0 : due == INT64_MAX ? NEVER : MICROS(due - clock_steady());
}

static bool is_idle(void)
{
	return !renderer.fetched.n && tabs_due(&renderer.tabs) == INT64_MAX;
}

static void stop(void)
{
	renderer.stopping = true;
}

static size_t left(void)
{
	return renderer.tabs.left;
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(
		RENDER, argc, argv, NULL,
		"Reads job records or URLs, fetches them politely, and prints each page as a browser has built it.");
	EACH_OPTION (use, options, OPT_RENDER_MATCH) {
		Pattern pattern;
		if (!pattern_compile(&pattern, use->value, 0))
			die_usage("--render-match: %s", failure());
		PUSH(renderer.matches, pattern);
	}
	renderer.tabs.options = options;
	atexit(stop_browser);
	must(tabs_open(&renderer.tabs));
	const char *selector = opt_text(options, OPT_WAIT_FOR);
	if (selector && !browser_accepts_selector(&renderer.tabs.browser, selector))
		die_usage("--wait-for: the browser does not take '%s' for a CSS selector",
			  selector);

	PageFilter filter = {.fetched = &renderer.fetched,
			     .step = step,
			     .note_url = note_url,
			     .poll_for = poll_for,
			     .timeout = timeout,
			     .is_idle = is_idle,
			     .stop = stop,
			     .left = left};
	int status = fetch_stage_run(options, &filter);

	tabs_close(&renderer.tabs);
	map_free(&renderer.typed, free_url);
	for (size_t i = 0; i < renderer.matches.n; i++)
		pattern_free(&renderer.matches.at[i]);
	free(renderer.matches.at);
	return status;
}
