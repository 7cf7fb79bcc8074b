#include "report/statistics.h"

#include "base/map.h"
#include "http/status.h"
#include "record/meta.h"

enum { MOST_BARS = 8, TOP_COUNT = 10 };

typedef struct {
	int64_t id, measure;
} Ranked;

struct Statistics {
	Map statuses, types; /* of Bars */
	ARRAY(Millis) times;
	Ranked slowest[TOP_COUNT], largest[TOP_COUNT];
	Buf label;
};

Statistics *statistics_new(void)
{
	return mem_new(sizeof(Statistics));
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

static void rank(Ranked top[TOP_COUNT], Ranked entrant)
{
	for (size_t i = 0; i < TOP_COUNT; i++) {
		if (entrant.measure > top[i].measure) {
			Ranked beaten = top[i];
			top[i] = entrant;
			entrant = beaten;
		}
	}
}

void statistics_add(Statistics *statistics, const Row *row, const StoredPage *page)
{
	if (row->status < 0 || str_eq(row->state, S("skipped")))
		return;
	statistics->label.n = 0;
	buf_add_int(&statistics->label, row->status);
	count(&statistics->statuses, row->status ? buf_str(&statistics->label) : S("no response"));
	if (!status_ok(page->status) || row->checking)
		return;
	count(&statistics->types, page->type.n ? page->type : S("none given"));
	rank(statistics->largest,
	     (Ranked){row->id, page->body ? page->size : meta_int(page->meta, "size", 0)});
	Millis time = meta_time(page->meta, "elapsed", -1);
	if (time >= 0) {
		PUSH(statistics->times, time);
		rank(statistics->slowest, (Ranked){row->id, time});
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

static int by_time(const void *a, const void *b)
{
	Millis x = *(const Millis *)a, y = *(const Millis *)b;
	return (x > y) - (x < y);
}

static void chart_times(Statistics *statistics, Audit *audit)
{
	static const struct {
		Millis under;
		const char *label;
	} bands[] = {{100, "under 0.1 s"}, {250, "0.1 to 0.25 s"}, {500, "0.25 to 0.5 s"},
		     {1000, "0.5 to 1 s"}, {3000, "1 to 3 s"},     {INT64_MAX, "3 s or more"}};
	if (!statistics->times.n)
		return;
	qsort(statistics->times.at, statistics->times.n, sizeof(Millis), by_time);
	audit->median_time = statistics->times.at[statistics->times.n / 2];
	for (size_t band = 0, i = 0; band < COUNT(bands); band++) {
		Bar bar = {str_dup(str_of(bands[band].label)), 0};
		for (; i < statistics->times.n && statistics->times.at[i] < bands[band].under; i++)
			bar.count++;
		PUSH(audit->times, bar);
	}
}

static void add_top(Statistics *statistics, Rows *rows, Audit *audit, FindingKind kind)
{
	const Ranked *top = kind == FOUND_SLOW ? statistics->slowest : statistics->largest;
	for (size_t i = 0; i < TOP_COUNT && top[i].id; i++) {
		statistics->label.n = 0;
		if (kind == FOUND_SLOW)
			buf_printf(&statistics->label, "%.3f", (double)top[i].measure / SECOND);
		else
			buf_add_int(&statistics->label, top[i].measure);
		audit_add(audit, kind,
			  (FindingText){.url = rows_url(rows, top[i].id),
					.detail = buf_str(&statistics->label)});
	}
}

void statistics_finish(Statistics *statistics, Rows *rows, Audit *audit)
{
	chart_commonest(&audit->statuses, &statistics->statuses, by_label);
	chart_commonest(&audit->types, &statistics->types, by_count);
	chart_times(statistics, audit);
	add_top(statistics, rows, audit, FOUND_SLOW);
	add_top(statistics, rows, audit, FOUND_LARGE);
	free(statistics->times.at);
	buf_free(&statistics->label);
	free(statistics);
}
