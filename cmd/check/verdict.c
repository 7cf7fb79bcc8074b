#include "check/verdict.h"

#include "common/cli.h"
#include "export/table.h"
#include "record/escape.h"

enum { WORST_TARGETS = 5, UNCHECKED_SHOWN = 20 };

/* A broken link, and where it stands. */
typedef struct {
	const BadLink *link;
	const char *file;
} Finding;

typedef struct {
	const char *cause, *url;
	int64_t pages;
} WorstTarget;

typedef struct {
	const Site *site;
	const Allowances *allowances;
	Map files; /* by the URL of a page */
	ARRAY(Finding) broken;
	int64_t unchecked, unchecked_own, failed_seeds;
} Verdict;

static const char *plural(int64_t count)
{
	return count == 1 ? "" : "s";
}

static Str shown(const Verdict *verdict, const char *url)
{
	return allowances_show(verdict->allowances, str_of(url));
}

static const char *file_of(Verdict *verdict, const char *page)
{
	char *file = map_get(&verdict->files, str_of(page));
	if (!file) {
		Buf name = {0};
		file = str_dup(site_file(verdict->site, str_of(page), &name));
		map_put(&verdict->files, str_of(page), file);
		buf_free(&name);
	}
	return file;
}

/* The links come sorted by target, so each target is named once. */
static void note_unchecked(Verdict *verdict, const BadLink *link, const BadLink *before)
{
	if (before && strcmp(before->target, link->target) == 0)
		return;
	verdict->unchecked_own += !link->external;
	if (verdict->unchecked++ < UNCHECKED_SHOWN || !link->external)
		report("unchecked (%s): %.*s%s%s", link->cause, FMT(shown(verdict, link->target)),
		       *link->page ? " on " : "", file_of(verdict, link->page));
}

static void sort_out(Verdict *verdict, const BadLinks *links)
{
	for (size_t i = 0; i < links->n; i++) {
		const BadLink *link = &links->at[i];
		if (link->unchecked) {
			note_unchecked(verdict, link, i ? link - 1 : NULL);
		} else if (*link->page) {
			PUSH(verdict->broken, (Finding){link, file_of(verdict, link->page)});
		} else {
			report("could not check %.*s: %s", FMT(shown(verdict, link->link)),
			       link->cause);
			verdict->failed_seeds++;
		}
	}
}

static int by_place(const void *left, const void *right)
{
	const Finding *a = left, *b = right;
	int order = strcmp(a->file, b->file);
	uint32_t x = a->link->offset, y = b->link->offset;
	order = order ? order : (x > y) - (x < y);
	return order ? order : strcmp(a->link->link, b->link->link);
}

/* One file may be fetched under several URLs, such as /a/ and /a/index.html. */
static void drop_repeats(Verdict *verdict)
{
	Finding *all = verdict->broken.at;
	size_t kept = 0;
	if (all)
		qsort(all, verdict->broken.n, sizeof *all, by_place);
	for (size_t i = 0; all && i < verdict->broken.n; i++) {
		const Finding *last = kept ? &all[kept - 1] : NULL;
		if (!last || strcmp(last->file, all[i].file) != 0 ||
		    last->link->offset != all[i].link->offset ||
		    (!last->link->offset && by_place(last, &all[i]) != 0))
			all[kept++] = all[i];
	}
	verdict->broken.n = kept;
}

static void print_broken(const Verdict *verdict, const Options *options)
{
	Buf out = {0};
	bool lines = opt_is(options, OPT_CHECK_FORMAT, "text");
	Table table = {.format = opt_is(options, OPT_CHECK_FORMAT, "tsv") ? TABLE_TSV : TABLE_JSONL,
		       .out = &out};
	table_add_columns(&table, S("file line cause url target text"));
	table_header(&table);
	for (size_t i = 0; i < verdict->broken.n; i++, cli_spill(&out)) {
		const BadLink *link = verdict->broken.at[i].link;
		Str file = str_of(verdict->broken.at[i].file);
		uint32_t line = MAX(link->line, 1);
		if (lines) {
			escape(&out, file);
			buf_printf(&out, ":%u: %s ", line, link->cause);
			escape(&out, shown(verdict, link->link));
			buf_addc(&out, '\n');
			continue;
		}
		table_set(&table, S("file"), file);
		table_set_int(&table, S("line"), line);
		table_set(&table, S("cause"), str_of(link->cause));
		table_set(&table, S("url"), shown(verdict, link->link));
		table_set(&table, S("target"), shown(verdict, link->target));
		table_set(&table, S("text"), str_of(link->text));
		table_end_line(&table);
	}
	table_free(&table);
	cli_finish(&out);
}

static int by_target(const void *left, const void *right)
{
	const Finding *a = left, *b = right;
	int order = strcmp(a->link->target, b->link->target);
	return order ? order : strcmp(a->file, b->file);
}

static int by_pages(const void *left, const void *right)
{
	const WorstTarget *a = left, *b = right;
	return a->pages != b->pages ? (a->pages < b->pages) - (a->pages > b->pages)
				    : strcmp(a->url, b->url);
}

static void report_worst_targets(Verdict *verdict)
{
	Finding *all = verdict->broken.at;
	if (!verdict->broken.n)
		return;
	qsort(all, verdict->broken.n, sizeof *all, by_target);
	WorstTarget *targets = mem_new(verdict->broken.n * sizeof *targets);
	size_t count = 0;
	for (size_t i = 0; i < verdict->broken.n; i++) {
		if (!i || strcmp(all[i].link->target, all[i - 1].link->target) != 0)
			targets[count++] =
				(WorstTarget){all[i].link->cause, all[i].link->target, 0};
		targets[count - 1].pages += !i || by_target(&all[i], &all[i - 1]) != 0;
	}
	qsort(targets, count, sizeof *targets, by_pages);
	for (size_t i = 0; i < MIN(count, WORST_TARGETS) && targets[i].pages > 1; i++)
		report("%lld pages link to %.*s (%s)", (long long)targets[i].pages,
		       FMT(shown(verdict, targets[i].url)), targets[i].cause);
	free(targets);
}

static void report_totals(const Verdict *verdict, const LinkCheck *check, const Totals *totals)
{
	const struct {
		int64_t count;
		const char *what;
	} parts[] = {
		{verdict->unchecked + totals->pending_outside, "unchecked"},
		{check->allowed + totals->excluded, "excluded or accepted"},
		{totals->outside, "outside the site, which --check-external checks"},
	};
	Buf line = {0};
	int64_t broken = (int64_t)verdict->broken.n;
	int64_t pages = verdict->site->folder ? verdict->site->pages : totals->pages;
	buf_printf(&line, "%lld broken link%s in %lld page%s; %lld URL%s requested",
		   (long long)broken, plural(broken), (long long)pages, plural(pages),
		   (long long)totals->requested, plural(totals->requested));
	for (size_t i = 0; i < COUNT(parts); i++)
		if (parts[i].count)
			buf_printf(&line, "; %lld URL%s %s", (long long)parts[i].count,
				   plural(parts[i].count), parts[i].what);
	report("%s", buf_cstr(&line));
	buf_free(&line);
}

int verdict_print(const Site *site, const Options *options, const LinkCheck *check,
		  const Totals *totals)
{
	Verdict verdict = {.site = site, .allowances = check->allowances};
	sort_out(&verdict, &check->bad);
	drop_repeats(&verdict);
	print_broken(&verdict, options);
	report_worst_targets(&verdict);
	report_totals(&verdict, check, totals);

	int status = verdict.broken.n ? EXIT_FAILURE : EXIT_SUCCESS;
	int64_t missed = totals->pending + verdict.failed_seeds + check->unread + site->unreadable;
	if (!totals->pages)
		report("no HTML page was fetched, so nothing was checked");
	else if (missed)
		report("the check is not complete: %lld of the site's own URLs could not be read",
		       (long long)missed);
	else if (verdict.unchecked_own)
		report("the check is not complete: %lld of the unchecked URLs are the site's own; "
		       "see --exclude and --no-robots",
		       (long long)verdict.unchecked_own);
	if (!totals->pages || missed || (verdict.unchecked_own && !verdict.broken.n))
		status = EXIT_USAGE;
	map_free(&verdict.files, free);
	free(verdict.broken.at);
	return status;
}
