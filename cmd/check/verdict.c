#include "check/verdict.h"

#include "common/cli.h"
#include "common/progress_line.h"
#include "record/escape.h"

enum { UNCHECKED_SHOWN = 20 };

void verdict_start(Verdict *verdict, const Site *site, const Options *options,
		   const Allowances *allowances)
{
	*verdict = (Verdict){site, allowances, opt_is(options, OPT_CHECK_FORMAT, "text"),
			     .table = {.format = opt_is(options, OPT_CHECK_FORMAT, "tsv")
							 ? TABLE_TSV
							 : TABLE_JSONL,
				       .out = &verdict->out}};
	table_add_columns(&verdict->table, S("file line cause url target text"));
	table_header(&verdict->table);
}

static Str shown(const Verdict *verdict, const char *url)
{
	return allowances_show(verdict->allowances, str_of(url));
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

static void note_unchecked(Verdict *verdict, const BadLink *link)
{
	if (count(&verdict->unchecked_seen, str_of(link->target)) > 1)
		return;
	verdict->unchecked++;
	verdict->unchecked_own += !link->external;
	if (verdict->unchecked_seen.n <= UNCHECKED_SHOWN || !link->external)
		report("unchecked (%s): %.*s%s%s", link->cause, FMT(shown(verdict, link->target)),
		       *link->page ? " on " : "", buf_cstr(&verdict->file));
}

/* Keeps `worst` in order. A target that is not among them takes the last place when it passes that.
 */
static void rank_target(Verdict *verdict, const BadLink *link)
{
	WorstTarget *worst = verdict->worst;
	int64_t pages = count(&verdict->pages_by_target, str_of(link->target));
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

static void print_link(Verdict *verdict, const BadLink *link)
{
	uint32_t line = MAX(link->line, 1);
	Table *table = &verdict->table;
	verdict->broken++;
	if (verdict->as_lines) {
		escape(&verdict->out, buf_str(&verdict->file));
		buf_printf(&verdict->out, ":%u: %s ", line, link->cause);
		escape(&verdict->out, shown(verdict, link->link));
		buf_addc(&verdict->out, '\n');
		return;
	}
	table_set(table, S("file"), buf_str(&verdict->file));
	table_set_int(table, S("line"), line);
	table_set(table, S("cause"), str_of(link->cause));
	table_set(table, S("url"), shown(verdict, link->link));
	table_set(table, S("target"), shown(verdict, link->target));
	table_set(table, S("text"), str_of(link->text));
	table_end_line(table);
}

static int by_place(const void *left, const void *right)
{
	const BadLink *a = left, *b = right;
	return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
				      : strcmp(a->link, b->link);
}

bool verdict_read(void *context, Str page, Buf *body)
{
	return site_read(((Verdict *)context)->site, page, body);
}

void verdict_add_page(void *context, BadLink *all, size_t total)
{
	Verdict *verdict = context;
	Str file = site_file(verdict->site, str_of(all->page), &verdict->file);
	/* One file may be fetched under several URLs, such as /a/ and /a/index.html. */
	if (file.n && count(&verdict->files_seen, file) > 1)
		return;
	progress_line_clear();
	for (const BadLink *link = all; link < all + total; link++) {
		if (link->unchecked) {
			note_unchecked(verdict, link);
		} else if (!file.n) {
			report("could not check %.*s: %s", FMT(shown(verdict, link->link)),
			       link->cause);
			verdict->unread++;
		} else if (link == all || strcmp(link->target, link[-1].target) != 0) {
			rank_target(verdict, link);
		}
	}
	qsort(all, total, sizeof *all, by_place);
	for (size_t i = 0; file.n && i < total; i++)
		if (!all[i].unchecked)
			print_link(verdict, &all[i]);
	cli_spill(&verdict->out);
}

static void add_count(Buf *line, const char *before, int64_t number, const char *noun,
		      const char *after)
{
	buf_printf(line, "%s%lld %s%s%s", before, (long long)number, noun, number == 1 ? "" : "s",
		   after);
}

static void report_totals(const Verdict *verdict, const LinkCheck *check)
{
	for (const WorstTarget *target = verdict->worst; target < verdict->worst + WORST_TARGETS;
	     target++)
		if (target->pages > 1)
			report("%lld pages link to %.*s (%s)", (long long)target->pages,
			       FMT(shown(verdict, target->url)), target->cause);
	const Site *site = verdict->site;
	Buf line = {0};
	add_count(&line, "", verdict->broken, "broken link", "");
	add_count(&line, " in ", site->folder ? site->pages : verdict->pages, "page", "");
	add_count(&line, "; ", verdict->requested, "URL", " requested");
	if (verdict->unchecked)
		add_count(&line, "; ", verdict->unchecked, "URL", " unchecked");
	if (check->allowed + verdict->excluded)
		add_count(&line, "; ", check->allowed + verdict->excluded, "URL",
			  " excluded or accepted");
	if (verdict->outside)
		add_count(&line, "; ", verdict->outside, "URL",
			  " outside the site, which --check-external checks");
	if (verdict->hostless)
		add_count(&line, "; ", verdict->hostless, "URL",
			  " outside --base, unchecked since it names no host");
	report("%s", buf_cstr(&line));
	buf_free(&line);
}

static int exit_status(const Verdict *verdict, const LinkCheck *check)
{
	int64_t unread = verdict->unread + check->unread + verdict->site->unreadable;
	if (!verdict->pages) {
		report("no HTML page was fetched, so nothing was checked");
		return EXIT_USAGE;
	}
	if (unread) {
		report("the check is not complete: %lld of the site's own URLs could not be read",
		       (long long)unread);
		return EXIT_USAGE;
	}
	if (verdict->unchecked_own)
		report("the check is not complete: %lld of the unchecked URLs are the site's own; "
		       "see --exclude and --no-robots",
		       (long long)verdict->unchecked_own);
	return verdict->broken ? EXIT_FAILURE : verdict->unchecked_own ? EXIT_USAGE : EXIT_SUCCESS;
}

int verdict_finish(Verdict *verdict, const LinkCheck *check)
{
	table_free(&verdict->table);
	cli_finish(&verdict->out);
	report_totals(verdict, check);
	buf_free(&verdict->file);
	map_free(&verdict->files_seen, NULL);
	map_free(&verdict->unchecked_seen, NULL);
	map_free(&verdict->pages_by_target, NULL);
	for (size_t i = 0; i < WORST_TARGETS; i++)
		free(verdict->worst[i].url);
	return exit_status(verdict, check);
}
