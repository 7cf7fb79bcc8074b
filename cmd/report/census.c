#include "report/census.h"

#include "base/map.h"
#include "http/status.h"
#include "record/meta.h"

enum { MOST_BARS = 8, LEADERS = 10 };

typedef struct {
	int64_t id, measure;
} Leader;

struct Census {
	Map statuses, types; /* of Bars */
	int64_t depths[MOST_BARS];
	ARRAY(Millis) times;
	Leader slowest[LEADERS], largest[LEADERS];
	Buf label;
};

Census *census_new(void)
{
	return mem_new(sizeof(Census));
}

static void count(Map *bars, Str label)
{
	Bar *bar = map_get(bars, label);
	if (!bar) {
		map_put(bars, label, bar = mem_new(sizeof *bar));
		bar->label = str_dup(label);
	}
	bar->count++;
}

static void rank(Leader leaders[LEADERS], Leader entrant)
{
	for (size_t i = 0; i < LEADERS; i++) {
		if (entrant.measure > leaders[i].measure) {
			Leader beaten = leaders[i];
			leaders[i] = entrant;
			entrant = beaten;
		}
	}
}

void census_add(Census *census, const Row *row, const StoredPage *page)
{
	if (row->status < 0 || str_eq(row->state, S("skipped")))
		return;
	census->label.n = 0;
	buf_add_int(&census->label, row->status);
	count(&census->statuses, row->status ? buf_str(&census->label) : S("no response"));
	if (!status_ok(page->status) || row->checking)
		return;
	count(&census->types, page->type.n ? page->type : S("none given"));
	census->depths[MIN(MAX(row->depth, 0), MOST_BARS - 1)]++;
	rank(census->largest,
	     (Leader){row->id, page->body ? page->size : meta_int(page->meta, "size", 0)});
	Millis time = meta_time(page->meta, "elapsed", -1);
	if (time >= 0) {
		PUSH(census->times, time);
		rank(census->slowest, (Leader){row->id, time});
	}
}

static bool move_bar(void *bar, void *bars)
{
	PUSH(*(Bars *)bars, *(Bar *)bar);
	free(bar);
	return true;
}

static int by_label(const void *a, const void *b)
{
	return strcmp(((const Bar *)a)->label, ((const Bar *)b)->label);
}

static int by_count(const void *a, const void *b)
{
	int64_t x = ((const Bar *)a)->count, y = ((const Bar *)b)->count;
	return x != y ? (x < y) - (x > y) : by_label(a, b);
}

/* The commonest in that order, and then one bar for all the others. */
static void chart_commonest(Bars *bars, Map *counts, int (*order)(const void *, const void *))
{
	map_sweep(counts, move_bar, bars);
	map_free(counts, NULL);
	if (!bars->n)
		return;
	qsort(bars->at, bars->n, sizeof(Bar), by_count);
	int64_t others = 0;
	while (bars->n > MOST_BARS - (others > 0)) {
		others += bars->at[--bars->n].count;
		free(bars->at[bars->n].label);
	}
	qsort(bars->at, bars->n, sizeof(Bar), order);
	if (others)
		PUSH(*bars, (Bar){str_dup(S("others")), others});
}

static void chart_depths(const Census *census, Bars *bars)
{
	size_t end = MOST_BARS;
	while (end && !census->depths[end - 1])
		end--;
	for (size_t i = 0; i < end; i++) {
		Buf label = {0};
		buf_printf(&label, "%zu%s", i,
			   i == MOST_BARS - 1 ? " or more"
			   : i                ? ""
					      : " (start)");
		PUSH(*bars, (Bar){buf_cstr(&label), census->depths[i]});
	}
}

static int by_time(const void *a, const void *b)
{
	Millis x = *(const Millis *)a, y = *(const Millis *)b;
	return (x > y) - (x < y);
}

static void chart_times(Census *census, Audit *audit)
{
	static const struct {
		Millis under;
		const char *label;
	} bands[] = {{100, "under 0.1 s"}, {250, "0.1 to 0.25 s"}, {500, "0.25 to 0.5 s"},
		     {1000, "0.5 to 1 s"}, {3000, "1 to 3 s"},     {INT64_MAX, "3 s or more"}};
	if (!census->times.n)
		return;
	qsort(census->times.at, census->times.n, sizeof(Millis), by_time);
	audit->median_time = census->times.at[census->times.n / 2];
	for (size_t band = 0, i = 0; band < COUNT(bands); band++) {
		Bar bar = {str_dup(str_of(bands[band].label)), 0};
		for (; i < census->times.n && census->times.at[i] < bands[band].under; i++)
			bar.count++;
		PUSH(audit->times, bar);
	}
}

static void add_leaders(Census *census, Rows *rows, Audit *audit, FindingKind kind)
{
	const Leader *leaders = kind == FOUND_SLOW ? census->slowest : census->largest;
	for (size_t i = 0; i < LEADERS && leaders[i].id; i++) {
		census->label.n = 0;
		if (kind == FOUND_SLOW)
			buf_printf(&census->label, "%.3f", (double)leaders[i].measure / SECOND);
		else
			buf_add_int(&census->label, leaders[i].measure);
		audit_add(audit, kind,
			  (FindingText){.url = rows_url(rows, leaders[i].id),
					.detail = buf_str(&census->label)});
	}
}

void census_finish(Census *census, Rows *rows, Audit *audit)
{
	chart_commonest(&audit->statuses, &census->statuses, by_label);
	chart_commonest(&audit->types, &census->types, by_count);
	chart_depths(census, &audit->depths);
	chart_times(census, audit);
	add_leaders(census, rows, audit, FOUND_SLOW);
	add_leaders(census, rows, audit, FOUND_LARGE);
	free(census->times.at);
	buf_free(&census->label);
	free(census);
}
