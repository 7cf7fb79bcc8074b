/* swim-render: swim-fetch, with each HTML page put through a browser on its way out. */
#include "common/cli.h"
#include "common/fetch_stage.h"
#include "render/screenshot.h"
#include "render/tabs.h"

#include <sys/stat.h>

/* With this many pages waiting for a tab, no more are fetched. */
enum { MOST_WAITING = 64 };

typedef struct {
	Tabs tabs;
	Patterns matches;
	Capturer capturer;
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

static void take_record(Str line, Buf *out)
{
	Record page;
	RenderJob *job = record_parse(&page, line) && page.kind == RECORD_PAGE
				 ? render_job_new(&page)
				 : NULL;
	if (job && (!renderer.matches.n || patterns_match(&renderer.matches, &job->url))) {
		job->typed = typed_url_of(&page);
		tabs_add(&renderer.tabs, job);
		return;
	}
	if (job)
		render_job_free(job);
	buf_add(out, line);
	buf_addc(out, '\n');
}

static void add_cookies(Fetcher *fetcher, Str lines)
{
	while (lines.n)
		must(fetcher_add_cookie(fetcher, str_cut(&lines, '\n')));
}

static time_t modified(const char *path)
{
	struct stat file;
	return path && stat(path, &file) == 0 ? file.st_mtime : 0;
}

/* The newer file wins: the jar when a crawl resumes, and the storage state after a new login. */
static void add_state_cookies(Fetcher *fetcher, const Options *options)
{
	Buf jar = {0};
	must(fetcher_use_cookies(fetcher));
	if (modified(opt_text(options, OPT_COOKIE_JAR)) >
	    modified(opt_text(options, OPT_STORAGE_STATE)))
		fetcher_list_cookies(fetcher, &jar);
	add_cookies(fetcher, buf_str(&renderer.tabs.settings.storage.cookies));
	add_cookies(fetcher, buf_str(&jar));
	buf_free(&jar);
}

static void step(Fetcher *fetcher, Buf *out)
{
	Tabs *tabs = &renderer.tabs;
	/* The first step comes before any input is read. */
	if (!tabs->relay.fetcher && opt_has(tabs->settings.options, OPT_STORAGE_STATE))
		add_state_cookies(fetcher, tabs->settings.options);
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
	return (struct pollfd){.fd = browser->child.pid ? browser->devtools.fd : -1,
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

/* Dies if an option is wrong, or the browser does not start. */
static void start(const Options *options)
{
	Tabs *tabs = &renderer.tabs;
	const char *state = opt_text(options, OPT_STORAGE_STATE),
		   *folder = opt_text(options, OPT_SCREENSHOTS);
	tabs->settings.options = options;
	tabs->relay.capturer = &renderer.capturer;
	renderer.capturer.storage = &tabs->settings.storage;
	if (!patterns_compile(&renderer.matches, options, OPT_RENDER_MATCH) ||
	    !patterns_compile(&renderer.capturer.patterns, options, OPT_CAPTURE) ||
	    !patterns_compile(&tabs->relay.blocked, options, OPT_BLOCK) ||
	    (state && !storage_state_read(&tabs->settings.storage, state)))
		die_usage("%s", failure());
	atexit(stop_browser);
	must(tabs_open(tabs));
	if (!steps_read(&tabs->settings.steps, options, &tabs->browser.devtools) ||
	    (folder && !screenshots_prepare(folder))) {
		stop_browser();
		die_usage("%s", failure());
	}
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(
		RENDER, argc, argv, "[URL...]",
		"Reads job records or URLs, fetches them politely, and prints each page as a browser has built it.");
	start(options);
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
	patterns_free(&renderer.matches);
	capturer_free(&renderer.capturer);
	return status;
}
