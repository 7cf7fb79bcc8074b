#include "check/verdict.h"

#include "check/address.h"
#include "check/operands.h"
#include "common/cli.h"
#include "common/listing.h"
#include "common/progress_line.h"
#include "http/media_type.h"
#include "http/status.h"
#include "link_check/link_check.h"
#include "record/meta.h"

enum { UNCHECKED_SHOWN = 20, WORST_TARGETS = 5, MOST_HOPS = 20 };

typedef struct {
	char *url;
	const char *cause;
	int64_t pages;
} WorstTarget;

/* The check of one site. */
typedef struct {
	Verdict *verdict;
	const Site *site;
	size_t git_top;
	Buf name, file, from_top;                        /* of the file in hand */
	Map files_seen, unchecked_seen, pages_by_target; /* by hash, to save memory */
	WorstTarget worst[WORST_TARGETS];
	Poll poll; /* for the address at which the broken links would work */
} Judge;

static Str shown(const Judge *judge, const char *url)
{
	return allowances_show(judge->verdict->allowances, str_of(url));
}

/* Counts the text once more, and returns its count. */
static int64_t count(Map *counts, Str text)
{
	uint64_t hash = str_hash(text);
	Str key = {(const char *)&hash, sizeof hash};
	intptr_t times = (intptr_t)map_get(counts, key) + 1;
	map_put(counts, key,
		(void *)times); /* NOLINT(performance-no-int-to-ptr): it is never followed */
	return times;
}

static void note_unchecked(Judge *judge, const BadLink *link)
{
	if (count(&judge->unchecked_seen, str_of(link->target)) > 1)
		return;
	Verdict *verdict = judge->verdict;
	if (link->external && strcmp(link->cause, "no-body") == 0 &&
	    !opt_has(verdict->options, OPT_EXTERNAL_ANCHORS)) {
		verdict->outside_anchors++;
		return;
	}
	verdict->unchecked_own += !link->external;
	if (++verdict->unchecked <= UNCHECKED_SHOWN || !link->external)
		report_quoting("unchecked (%s): %.*s%s%s", link->cause,
			       FMT(shown(judge, link->target)), *link->page ? " on " : "",
			       buf_cstr(&judge->file));
}

/* Keeps `worst` in order. A target that is not among them takes the last place when it passes that.
 */
static void rank_target(Judge *judge, const BadLink *link)
{
	WorstTarget *worst = judge->worst;
	int64_t pages = count(&judge->pages_by_target, str_of(link->target));
	size_t place = 0;
	while (place < WORST_TARGETS - 1 && !str_eq(str_of(worst[place].url), str_of(link->target)))
		place++;
	if (pages <= worst[place].pages)
		return;
	free(worst[place].url);
	for (; place && worst[place - 1].pages < pages; place--)
		worst[place] = worst[place - 1];
	worst[place] = (WorstTarget){str_dup(str_of(link->target)), link->cause, pages};
}

/* Makes the file that is called `name` the one in hand. */
static void set_file(Judge *judge)
{
	const Site *site = judge->site;
	Str file = site_path(site, buf_str(&judge->name), &judge->file);
	buf_set(&judge->from_top, str_from(file, str_starts(file, S("./")) ? 2 : 0));
	if (judge->git_top) {
		judge->from_top.n = 0;
		buf_printf(&judge->from_top, "%s/%.*s", site->folder, FMT(judge->name));
		buf_drop(&judge->from_top, judge->git_top + 1);
	}
}

static void print_link(Judge *judge, const BadLink *link)
{
	Verdict *verdict = judge->verdict;
	++*(link->moved ? &verdict->moved : &verdict->broken);
	printer_add(&verdict->printer,
		    &(PrintedLink){buf_str(&judge->file), buf_str(&judge->from_top),
				   MAX(link->line, 1), str_of(link->cause),
				   shown(judge, link->link), shown(judge, link->target),
				   str_of(link->text), link->moved});
	if (judge->site->folder && !judge->site->markdown && !link->moved)
		poll_add(&judge->poll, judge->site->local.at, str_of(link->link));
}

static int by_place(const void *left, const void *right)
{
	const BadLink *a = left, *b = right;
	return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
				      : strcmp(a->link, b->link);
}

static void take_page(void *context, BadLink *all, size_t total)
{
	Judge *judge = context;
	buf_set(&judge->file, str_of(all->page));
	judge->from_top.n = 0;
	if (site_find(judge->site, str_of(all->page), &judge->name))
		set_file(judge);
	/* One file may be fetched under several URLs, such as /a/ and /a/index.html. */
	Str file = buf_str(&judge->file);
	if (file.n && count(&judge->files_seen, file) > 1)
		return;
	progress_line_clear();
	for (const BadLink *link = all; link < all + total; link++) {
		if (link->unchecked) {
			note_unchecked(judge, link);
		} else if (!file.n) {
			report_quoting("could not check %.*s: %s", FMT(shown(judge, link->link)),
				       link->cause);
			judge->verdict->unread++;
		} else if (!link->moved &&
			   (link == all || strcmp(link->target, link[-1].target) != 0)) {
			rank_target(judge, link);
		}
	}
	qsort(all, total, sizeof *all, by_place);
	for (size_t i = 0; file.n && i < total; i++)
		if (!all[i].unchecked)
			print_link(judge, &all[i]);
}

static bool read_file(void *context, Str url, Buf *body)
{
	const Site *site = ((Judge *)context)->site;
	return !site->markdown && site_find(site, url, body) &&
	       local_site_read(site->local.at, buf_str(body), body);
}

/*
 * Follows a rule for one path, since an old address is one that no page links to. Returns why it
 * is broken, or NULL. `url` gets where it ends.
 */
static const char *follow_rule(Judge *judge, const HostRule *rule, Url *url)
{
	const LocalSites *local = &judge->site->local;
	Buf *next = &judge->name;
	/* A host keeps its own services, such as functions, in folders that start with a dot. */
	if (strpbrk(rule->from, "*:") || !status_redirects(rule->status) ||
	    strstr(rule->to, "/.") ||
	    !url_parse(url, *rule->from ? str_of(rule->from) : S("/"), &local->at->prefix, S("")) ||
	    host_rules_match(&local->at->rules, url, next) != rule)
		return NULL;
	Url from = {0};
	int status = local_site_find(local->at, url, next);
	for (int hops = 0; hops < MOST_HOPS && status_redirects(status); hops++) {
		url_copy(&from, url);
		bool inside =
			url_parse(url, buf_str(next), &from, S("")) && local_site_of(local, url);
		status = inside ? local_site_find(local->at, url, next) : 200;
	}
	url_free(&from);
	return status_redirects(status) ? "redirects" : status == 404 ? "404" : NULL;
}

static void check_rules(Judge *judge)
{
	const HostRules *rules = &judge->site->local.at->rules;
	Url url = {0};
	for (size_t i = 0; i < rules->all.n; i++) {
		const HostRule *rule = &rules->all.at[i];
		BadLink bad = {rule->fault ? "bad-rule" : follow_rule(judge, rule, &url),
			       .link = rule->from, .line = (uint32_t)rule->line};
		if (!bad.cause)
			continue;
		bad.target = str_dup(rule->fault ? str_of(rule->from) : url_text(&url));
		if (bad_link_is_allowed(&bad, judge->verdict->allowances)) {
			judge->verdict->excluded++;
		} else {
			buf_set(&judge->name, S(RULES_FILE));
			set_file(judge);
			print_link(judge, &bad);
		}
		free(bad.target);
	}
	url_free(&url);
}

static bool is_caught_by_rule(Judge *judge, Str text)
{
	const LocalSites *local = &judge->site->local;
	Url url = {0};
	const HostRule *rule =
		local->n && url_parse(&url, text, NULL, S("")) && local_site_of(local, &url)
			? host_rules_match(&local->at->rules, &url, &judge->name)
			: NULL;
	bool caught =
		rule && host_rule_catches_all(rule) &&
		!local_site_has(local->at, str_from(url_path(&url), url_path(&local->at->prefix).n),
				&judge->name);
	url_free(&url);
	return caught;
}

static bool needs_html_added(Judge *judge, Str url)
{
	Str path = str_cut(&url, '?'), top = site_address(judge->site);
	return !str_ends(path, S("/")) && !str_ends(path, S(".html")) && str_starts(path, top) &&
	       local_site_has(judge->site->local.at, str_from(path, top.n), &judge->name) &&
	       str_ends(buf_str(&judge->name), S(".html"));
}

static void count_skipped(Judge *judge, const Row *row, Target *target)
{
	const Site *site = judge->site;
	Str origin = site->folder && !site->markdown ? url_origin(&site->local.at->prefix) : S("");
	if (origin.n && str_starts(row->url, origin) &&
	    str_starts(str_from(row->url, origin.n), S("/")) &&
	    str_listed(S("scope excluded"), ' ', row->reason))
		target->outside_base = true;
	else if (str_eq(row->reason, S("scope")))
		judge->verdict->outside++;
	else if (str_listed(S("excluded logout action"), ' ', row->reason))
		judge->verdict->excluded++;
}

/* Where only some files are checked, the others are fetched just for their anchors. */
static void count_row(Judge *judge, const Row *row, const StoredPage *page, Target *target)
{
	Verdict *verdict = judge->verdict;
	const Site *site = judge->site;
	if (site->folder && target->redirect) /* a rule is no page */
		target->has_findings &= site_find(site, row->url, &judge->name);
	if (site->folder && !site->typed) {
		target->has_findings &= row->seed && site_find(site, row->url, &judge->name) &&
					map_get(&site->named, buf_str(&judge->name));
		if (row->depth > 1)
			return;
	}
	if (str_eq(row->state, S("skipped"))) {
		count_skipped(judge, row, target);
	} else if (str_listed(S("pending running"), ' ', row->state) || row->unprocessed.n) {
		++*(row->checking ? &verdict->unchecked : &verdict->unread);
	} else {
		verdict->requested++;
		verdict->caught += row->status == 302 && is_caught_by_rule(judge, row->url);
		if (row->checking || !status_ok(row->status) || !media_type_is_html(page->type))
			return;
		verdict->has_page = true;
		verdict->pages += !site->folder;
		if (target->has_findings)
			verdict->other_schemes += meta_int(page->meta, "other-schemes", 0);
		verdict->without_html +=
			site->folder && !site->markdown && needs_html_added(judge, row->url);
	}
}

static void advise(Judge *judge)
{
	for (WorstTarget *target = judge->worst; target < judge->worst + WORST_TARGETS; target++) {
		if (target->pages > 1)
			report_quoting("%lld pages link to %.*s (%s)", (long long)target->pages,
				       FMT(shown(judge, target->url)), target->cause);
		free(target->url);
	}
	Url address = {0};
	int64_t links = judge->poll.urls, votes = poll_end(&judge->poll, &address);
	Str base = allowances_show(judge->verdict->allowances, url_text(&address));
	if (votes * 2 > links && !str_eq(url_text(&address), site_address(judge->site)) &&
	    (url_path(&address).n > 1 || judge->site->guessed))
		report_quoting("most broken links would work if the folder stood at %.*s; "
			       "if it will, give --base %.*s",
			       FMT(base), FMT(base));
	url_free(&address);
}

void verdict_add_site(Verdict *verdict, const Site *site)
{
	Judge judge = {verdict, site, .git_top = site->folder ? git_top_length(site->folder) : 0};
	Options database = {0};
	options_add(&database, OPT_DB, opt_str(verdict->options, OPT_DB));
	options_add(&database, OPT_RUN, opt_str(verdict->options, OPT_RUN));
	Listing listing = listing_start(&database, 0, STATE_READ);
	LinkMap map = {0};
	for (const Row *row; (row = listing_next(&listing));) {
		StoredPage page = {0};
		rows_page(listing.rows, row, &page);
		Target *target = link_map_add(&map, listing.rows, row, &page);
		count_row(&judge, row, &page, target);
		map.has_faults |= target->outside_base;
	}
	link_map_finish(&map);

	LinkCheck check = {.anchors = true,
			   .texts = true,
			   .canonicals = true,
			   .moves = opt_has(verdict->options, OPT_MOVED),
			   .allowances = verdict->allowances,
			   .read_body = read_file,
			   .take_page = take_page,
			   .context = &judge,
			   .show_progress = progress_line_show};
	must(link_check_run(&check, &map, listing.rows));
	progress_line_clear();
	listing_finish(&listing);
	if (site->typed)
		check_rules(&judge);
	for (size_t i = 0; i < map.n; i++)
		verdict->outside += map.at[i].outside_base && !map.at[i].listed;
	verdict->pages += site->pages;
	verdict->excluded += check.allowed;
	verdict->unread += check.unread;
	verdict->other_fragments += check.other_fragments;
	printer_flush(&verdict->printer);
	link_check_advise(&map);
	advise(&judge);

	link_map_free(&map);
	options_free(&database);
	buf_free(&judge.name);
	buf_free(&judge.file);
	buf_free(&judge.from_top);
	map_free(&judge.files_seen, NULL);
	map_free(&judge.unchecked_seen, NULL);
	map_free(&judge.pages_by_target, NULL);
}

static void add_count(Buf *line, const char *before, int64_t number, const char *noun,
		      const char *after)
{
	buf_printf(line, "%s%lld %s%s%s", before, (long long)number, noun, number == 1 ? "" : "s",
		   after);
}

static void report_totals(const Verdict *verdict)
{
	const struct {
		int64_t number;
		const char *noun, *what;
	} others[] = {
		{verdict->moved, "link", " moved"},
		{verdict->unchecked, "URL", " unchecked"},
		{verdict->excluded, "URL", " excluded or accepted"},
		{verdict->outside, "URL", " outside the site, which --check-external checks"},
		{verdict->outside_anchors, "anchor",
		 " on other sites, which --external-anchors checks"},
		{verdict->other_fragments, "URL",
		 " with fragments that cannot be checked, as in a PDF"},
		{verdict->other_schemes, "link",
		 " for other programs, such as mailto:, not checked"},
		{verdict->without_html, "URL", " good only where the host adds .html; see --exact"},
		{verdict->caught, "URL", " good only by a catch-all rule of " RULES_FILE},
	};
	Buf line = {0};
	add_count(&line, "", verdict->broken, "broken link", "");
	add_count(&line, " in ", verdict->pages, "page", "");
	add_count(&line, "; ", verdict->requested, "URL", " requested");
	for (size_t i = 0; i < COUNT(others); i++)
		if (others[i].number)
			add_count(&line, "; ", others[i].number, others[i].noun, others[i].what);
	report("%s", buf_cstr(&line));
	buf_free(&line);
}

int verdict_finish(Verdict *verdict)
{
	printer_finish(&verdict->printer);
	report_totals(verdict);
	if (!verdict->has_page) {
		report("no HTML page was fetched, so nothing was checked");
		return EXIT_USAGE;
	}
	if (verdict->unread) {
		report("the check is not complete: %lld of the site's own URLs could not be read",
		       (long long)verdict->unread);
		return EXIT_USAGE;
	}
	if (verdict->unchecked_own)
		report("the check is not complete: %lld of the unchecked URLs are the site's own; "
		       "see --exclude and --no-robots",
		       (long long)verdict->unchecked_own);
	return verdict->broken ? EXIT_FAILURE : verdict->unchecked_own ? EXIT_USAGE : EXIT_SUCCESS;
}
