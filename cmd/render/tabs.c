#include "render/tabs.h"

#include "common/cli.h"
#include "record/meta.h"
#include "render/screenshot.h"
#include "render/tab.h"

/* A host with this many pages waiting gets no more fetched, so that it delays no other. */
enum { WAITING_PER_HOST = 4, MOST_LOSSES = 3 };

struct TabSlot {
	Tabs *tabs;
	Tab *tab;       /* or NULL */
	RenderJob *job; /* or NULL */
	Buf origin;     /* of the pages that the tab has had */
	bool browser_hangs;
};

bool tabs_open(Tabs *tabs)
{
	tabs->count = (size_t)opt_int(tabs->settings.options, OPT_TABS);
	tabs->slots = mem_new(tabs->count * sizeof *tabs->slots);
	for (size_t i = 0; i < tabs->count; i++)
		tabs->slots[i].tabs = tabs;
	return browser_start(&tabs->browser, tabs->settings.options);
}

static void close_tab(TabSlot *slot)
{
	if (slot->tab)
		tab_close(slot->tab);
	slot->tab = NULL;
}

void tabs_close(Tabs *tabs)
{
	for (size_t i = 0; i < tabs->count; i++) {
		close_tab(&tabs->slots[i]);
		buf_free(&tabs->slots[i].origin);
	}
	browser_stop(&tabs->browser);
	relay_free(&tabs->relay);
	steps_free(&tabs->settings.steps);
	storage_state_free(&tabs->settings.storage);
	free(tabs->slots);
	free(tabs->waiting.at);
}

static bool is_of_host(const RenderJob *job, Str host)
{
	return job && str_eq(url_host(&job->url), host);
}

static void pace_host(Tabs *tabs, Str host)
{
	int waiting = 0;
	for (size_t i = 0; i < tabs->waiting.n; i++)
		waiting += is_of_host(tabs->waiting.at[i], host);
	fetcher_pause_host(tabs->relay.fetcher, host, waiting >= WAITING_PER_HOST);
}

void tabs_add(Tabs *tabs, RenderJob *job)
{
	PUSH(tabs->waiting, job);
	pace_host(tabs, url_host(&job->url));
}

void tabs_hand_back(Tabs *tabs)
{
	for (size_t i = 0; i < tabs->waiting.n; i++) {
		RenderJob *job = tabs->waiting.at[i];
		if (job->typed)
			tabs->left++;
		else
			render_job_print_again(job, tabs->out);
		render_job_free(job);
	}
	tabs->waiting.n = 0;
}

static void print_rendered(Tabs *tabs, RenderJob *job, const Rendering *rendering)
{
	Buf meta = {0}, name = {0}, data = {0};
	if (rendering->screenshot.n && !render_job_is_probe(job)) {
		must(screenshot_save(opt_text(tabs->settings.options, OPT_SCREENSHOTS),
				     url_text(&job->url),
				     meta_text(job->record.field[F_META], "data", &data),
				     rendering->screenshot, &name));
		meta_add(&meta, "screenshot", buf_str(&name));
	}
	size_t start = tabs->out->n;
	render_job_print(job, rendering, tabs->relay.capturer, buf_str(&meta), tabs->out);
	/* Masking a body or a link would spoil the crawl, so the user is told. */
	if (!tabs->warned_of_secret &&
	    storage_state_is_shown(&tabs->settings.storage, str_from(buf_str(tabs->out), start))) {
		report("%.*s: the site has put a value from --storage-state in a body or a link, where it "
		       "is kept; check the results before you share them",
		       FMT(url_origin(&job->url)));
		tabs->warned_of_secret = true;
	}
	buf_free(&meta);
	buf_free(&name);
	buf_free(&data);
}

static void print_outcome(Tabs *tabs, RenderJob *job, const Rendering *rendering)
{
	if (job->log.failure.n)
		render_job_print_error(job, "network", buf_str(&job->log.failure), tabs->out);
	else if (!render_job_is_html(job))
		render_job_print_unrendered(job, tabs->out);
	else if (rendering->end == VISIT_RENDERED || rendering->end == VISIT_REDIRECTED)
		print_rendered(tabs, job, rendering);
	else if (rendering->end == VISIT_TOO_LARGE)
		render_job_print_error(job, "too-large", S("the rendered page is over --max-size"),
				       tabs->out);
	else
		render_job_print_error(job, "render", str_of(rendering->why), tabs->out);
}

static void on_end(void *owner, const Rendering *rendering)
{
	TabSlot *slot = owner;
	Tabs *tabs = slot->tabs;
	RenderJob *job = slot->job;
	slot->job = NULL;
	slot->browser_hangs = rendering->end == VISIT_NO_BROWSER;
	relay_forget(&tabs->relay, job);
	for (Str lines = rendering->cookies; lines.n;)
		fetcher_add_cookie(tabs->relay.fetcher, str_cut(&lines, '\n'));

	bool lost = rendering->end == VISIT_LOST || rendering->end == VISIT_NO_BROWSER;
	bool our_fault = job->log.failure.n && fetcher_fault(tabs->relay.fetcher);
	if (our_fault || (lost && ++job->losses < MOST_LOSSES)) {
		tabs_add(tabs, job);
	} else {
		print_outcome(tabs, job, rendering);
		render_job_free(job);
	}
}

static void on_request(void *owner, const BrowserRequest *request)
{
	TabSlot *slot = owner;
	relay_request(&slot->tabs->relay, slot->job, request);
}

static bool wants_image(void *owner, const Url *url)
{
	TabSlot *slot = owner;
	return opt_has(slot->tabs->settings.options, OPT_SCREENSHOTS) ||
	       relay_captures(&slot->tabs->relay, slot->job, url);
}

static void on_link(void *owner, const Url *url, Post post)
{
	TabSlot *slot = owner;
	render_job_add_link(slot->job, url, post);
}

static void on_overdue(void *owner)
{
	TabSlot *slot = owner;
	relay_give_up(&slot->tabs->relay, slot->job);
}

static void start(TabSlot *slot, RenderJob *job)
{
	Tabs *tabs = slot->tabs;
	if (job->losses || !str_eq(buf_str(&slot->origin), url_origin(&job->url)))
		close_tab(slot);
	if (!slot->tab)
		slot->tab = tab_open(&tabs->browser.devtools, &tabs->settings);
	buf_set(&slot->origin, url_origin(&job->url));
	slot->job = job;
	job->tab = slot->tab;
	render_job_reset(job);

	Visit visit = {.url = &job->url,
		       .document = job->document,
		       .keeps_cookies = opt_has(tabs->settings.options, OPT_COOKIE) ||
					opt_has(tabs->settings.options, OPT_COOKIE_JAR) ||
					opt_has(tabs->settings.options, OPT_STORAGE_STATE),
		       .owner = slot,
		       .on_request = on_request,
		       .wants_image = wants_image,
		       .on_link = on_link,
		       .on_overdue = on_overdue,
		       .on_end = on_end};
	if (visit.keeps_cookies) {
		job->cookies.n = 0;
		fetcher_list_cookies(tabs->relay.fetcher, &job->cookies);
		visit.cookies = buf_str(&job->cookies);
	}
	tab_visit(slot->tab, &visit);
}

/* Best is a tab that has had the job's origin, then an empty slot. NULL if the job must wait. */
static TabSlot *slot_for(Tabs *tabs, const RenderJob *job)
{
	TabSlot *best = NULL;
	int best_rank = 0, on_host = 0;
	for (TabSlot *slot = tabs->slots; slot < tabs->slots + tabs->count; slot++) {
		on_host += is_of_host(slot->job, url_host(&job->url));
		int rank = slot->job                                               ? 0
			   : !slot->tab                                            ? 2
			   : str_eq(buf_str(&slot->origin), url_origin(&job->url)) ? 3
										   : 1;
		if (rank > best_rank) {
			best = slot;
			best_rank = rank;
		}
	}
	return on_host < opt_int(tabs->settings.options, OPT_PER_HOST) ? best : NULL;
}

static void start_waiting(Tabs *tabs)
{
	for (size_t i = 0; i < tabs->waiting.n;) {
		RenderJob *job = tabs->waiting.at[i];
		TabSlot *slot = slot_for(tabs, job);
		if (!slot) {
			i++;
			continue;
		}
		memmove(&tabs->waiting.at[i], &tabs->waiting.at[i + 1],
			(--tabs->waiting.n - i) * sizeof(RenderJob *));
		pace_host(tabs, url_host(&job->url));
		start(slot, job);
	}
}

static void lose_browser(Tabs *tabs)
{
	for (TabSlot *slot = tabs->slots; slot < tabs->slots + tabs->count; slot++) {
		if (slot->job)
			on_end(slot, &(Rendering){.end = VISIT_LOST, .why = "the browser crashed"});
		slot->browser_hangs = false;
		close_tab(slot);
	}
	browser_stop(&tabs->browser);
}

/* Returns false if the browser has died or hangs. */
static bool serve_tabs(Tabs *tabs)
{
	TabSlot *end = tabs->slots + tabs->count;
	bool alive = devtools_exchange(&tabs->browser.devtools);
	for (yajl_val message; (message = devtools_next(&tabs->browser.devtools));)
		for (TabSlot *slot = tabs->slots; slot < end; slot++)
			if (slot->tab)
				tab_take(slot->tab, message);
	for (TabSlot *slot = tabs->slots; slot < end; slot++) {
		if (slot->job)
			tab_tick(slot->tab);
		/* There is no use in going on with a page that is to be tried again. */
		if (slot->job && slot->job->log.failure.n)
			on_end(slot, &(Rendering){.end = VISIT_FAILED});
		if (slot->tab && !slot->job && !tab_is_reusable(slot->tab))
			close_tab(slot);
		alive &= !slot->browser_hangs;
	}
	return alive;
}

bool tabs_step(Tabs *tabs)
{
	if (tabs->browser.child.pid && !serve_tabs(tabs))
		lose_browser(tabs);
	if (fetcher_fault(tabs->relay.fetcher))
		tabs_hand_back(tabs);
	if (!tabs->browser.child.pid && tabs->waiting.n &&
	    !browser_start(&tabs->browser, tabs->settings.options))
		return false;
	start_waiting(tabs);
	return true;
}

Millis tabs_due(const Tabs *tabs)
{
	Millis due = INT64_MAX;
	for (const TabSlot *slot = tabs->slots; slot < tabs->slots + tabs->count; slot++)
		if (slot->job)
			due = MIN(due, tab_due(slot->tab));
	return due;
}
