#include "report/chart.h"

#include "report/markup.h"

/* Widths are in percent and heights in pixels, so that text keeps its size on any screen. */
enum { LABEL_WIDTH = 36, BAR_WIDTH = 46, ROW_HEIGHT = 26, BAR_HEIGHT = 16, LONGEST_LABEL = 16 };

static const char *colour_of(const char *status)
{
	return status[0] == '2' ? "good" : status[0] == '3' || status[0] == 'o' ? "note" : "error";
}

static void write_bar(Buf *out, const Bar *bar, size_t row, int64_t most, const char *colour)
{
	size_t top = row * ROW_HEIGHT, baseline = top + BAR_HEIGHT - 3;
	double width = BAR_WIDTH * (double)bar->count / (double)most;
	width = bar->count ? MAX(width, 0.6) : 0;
	Str label = str_of(bar->label);
	if (label.n > LONGEST_LABEL && str_starts(label, S("application/")))
		str_cut(&label, '/');
	buf_printf(out, "<text y=\"%zu\">", baseline);
	markup_text(out, label, LONGEST_LABEL);
	buf_printf(out,
		   "</text><rect class=\"%s\" x=\"%d%%\" y=\"%zu\" width=\"%.1f%%\" height=\"%d\" "
		   "rx=\"2\"/><text class=\"figure\" x=\"%.1f%%\" dx=\"6\" y=\"%zu\">",
		   colour, LABEL_WIDTH, top, width, BAR_HEIGHT, LABEL_WIDTH + width, baseline);
	markup_number(out, bar->count);
	buf_add(out, S("</text>\n"));
}

void chart_write(Buf *out, const char *title, const Bars *bars, bool by_status)
{
	if (!bars->n)
		return;
	int64_t most = 1;
	for (size_t i = 0; i < bars->n; i++)
		most = MAX(most, bars->at[i].count);
	buf_printf(out,
		   "<figure><figcaption>%s</figcaption>\n<svg width=\"100%%\" height=\"%zu\">\n",
		   title, bars->n * ROW_HEIGHT);
	for (size_t i = 0; i < bars->n; i++)
		write_bar(out, &bars->at[i], i, most,
			  by_status ? colour_of(bars->at[i].label) : "note");
	buf_add(out, S("</svg></figure>\n"));
}
