#include "report/pass_chart.h"

#include "report/markup.h"

/* Widths are in percent and heights in pixels, so that text keeps its size on any screen. */
enum {
	MOST_PASSES = 60,
	FEWEST_COLUMNS = 12,
	HEIGHT = 64,
	LONGEST_CAUSE = 300,
	BAD_ONES_NAMED = 5
};
typedef enum { PAGES, ITEMS, STALE, BROKEN, SERIES_COUNT } Series;

static const char *const titles[] = {"Pages", "Items", "Stale pages", "Broken links"};

static int64_t count_of(const Pass *pass, Series series)
{
	return (int64_t[]){pass->pages, pass->items, pass->stale, pass->broken}[series];
}

static void write_name(Buf *out, const Pass *pass)
{
	buf_printf(out, "Pass %lld, ", (long long)pass->number);
	clock_format(out, pass->began);
	out->n -= strlen("T00:00:00Z");
}

/* A pass that was not good has a tinted column, since its bar may have no height. */
static void write_column(Buf *out, const Pass *pass, Series series, int64_t most, double left,
			 double width)
{
	int64_t count = count_of(pass, series);
	double height = MAX(HEIGHT * (double)count / (double)most, count ? 2 : 1);
	const char *colour = pass->loss               ? "error"
			     : !pass->ended || !count ? "aside"
			     : series >= STALE        ? "warning"
						      : "note";
	buf_printf(out, "<g class=\"%s\"><title>", colour);
	write_name(out, pass);
	buf_printf(out, ", %s: %lld</title>", pass_verdict(pass), (long long)count);
	buf_printf(out,
		   "<rect x=\"%.2f%%\" width=\"%.2f%%\" height=\"%d\" opacity=\"%s\"/>"
		   "<rect x=\"%.2f%%\" width=\"%.2f%%\" y=\"%.1f\" height=\"%.1f\"/></g>\n",
		   left, width, HEIGHT, pass_is_good(pass) ? "0" : ".2", left, width,
		   HEIGHT - height, height);
}

static void write_series(Buf *out, const Pass *first, size_t count, Series series)
{
	const Pass *last = &first[count - 1];
	int64_t most = 0;
	for (const Pass *pass = first; pass <= last; pass++)
		most = MAX(most, count_of(pass, series));
	if (series == ITEMS && !most)
		return;
	buf_printf(out, "<figure><figcaption>%s <span class=\"aside\">", titles[series]);
	markup_number(out, count_of(last, series));
	buf_add(out, S(" now, at most "));
	markup_number(out, most);
	buf_printf(out, "</span></figcaption>\n<svg width=\"100%%\" height=\"%d\">\n", HEIGHT);
	double step = 100.0 / (double)MAX(count, (size_t)FEWEST_COLUMNS);
	for (size_t i = 0; i < count; i++)
		write_column(out, &first[i], series, MAX(most, 1), (double)i * step, step * 0.8);
	buf_add(out, S("</svg></figure>\n"));
}

static void write_bad_passes(Buf *out, const Pass *first, size_t count)
{
	for (size_t i = count, named = 0; i-- && named < BAD_ONES_NAMED;) {
		if (pass_is_good(&first[i]))
			continue;
		buf_add(out, S("<p class=\"caveat\"><strong>"));
		write_name(out, &first[i]);
		buf_add(out, first[i].loss ? S(", failed:</strong> ")
					   : S(", was not finished.</strong>"));
		markup_text(out, str_of(first[i].loss), LONGEST_CAUSE);
		buf_add(out, S("</p>\n"));
		named++;
	}
}

void pass_chart_write(Buf *out, const Passes *passes)
{
	if (passes->n < 2)
		return;
	size_t count = MIN(passes->n, (size_t)MOST_PASSES);
	const Pass *first = passes->at + passes->n - count;
	buf_add(out, S("<section id=\"passes\">\n<h2>Night by night</h2>\n<p>"));
	write_name(out, first);
	buf_add(out, S(" is on the left. "));
	write_name(out, &first[count - 1]);
	buf_add(out,
		S(" is the last. A pass that failed is red, and one that was not finished is grey.</p>\n"
		  "<div class=\"charts\">\n"));
	for (Series series = 0; series < SERIES_COUNT; series++)
		write_series(out, first, count, series);
	buf_add(out, S("</div>\n"));
	write_bad_passes(out, first, count);
	buf_add(out, S("</section>\n"));
}
