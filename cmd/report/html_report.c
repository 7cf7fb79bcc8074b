#include "report/html_report.h"

#include "common/figures.h"
#include "report/findings_table.h"
#include "report/markup.h"
#include "report/pass_chart.h"
#include "url/url.h"

#include <time.h>

static const char style[] =
#include "report_style.inc"
	;

static const char *const severity_names[] = {"error", "warning", "note", "good"};

enum { LONGEST_NAME = 100, LONGEST_CAUSE = 500 };

static void write_title(Buf *out, const Audit *audit, const Url *seed)
{
	Str site = url_origin(seed);
	if (site.n)
		site = str_from(site, strlen(seed->https ? "https://" : "http://"));
	site = audit->folder ? str_of(audit->folder) : site;
	markup_text(out, site.n ? site : str_of(audit->run), LONGEST_NAME);
}

static void write_date(Buf *out, Millis when)
{
	char text[64];
	time_t seconds = (time_t)(when / SECOND);
	struct tm parts;
	buf_add(out, str_trim((Str){text, strftime(text, sizeof text, "%e %B %Y",
						   gmtime_r(&seconds, &parts))}));
}

static void write_header(Buf *out, const Audit *audit, const Url *seed)
{
	buf_add(out, S("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		       "<meta http-equiv=\"Content-Security-Policy\" "
		       "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
		       "<title>Site report: "));
	write_title(out, audit, seed);
	buf_printf(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", style);
	buf_add(out, S("<header>\n<p class=\"kicker\">Site report</p>\n<h1>"));
	write_title(out, audit, seed);
	buf_add(out, S("</h1>\n<p>"));
	if (audit->began) {
		markup_count(out, audit->pages, "page");
		buf_add(out, S(", crawled "));
		if (audit->began / DAY != audit->ended / DAY) {
			buf_add(out, S("between "));
			write_date(out, audit->began);
			buf_add(out, S(" and "));
		} else {
			buf_add(out, S("on "));
		}
		write_date(out, audit->ended);
		buf_add(out, S(". "));
	}
	buf_printf(out, "The crawl is %sfinished.</p>\n</header>\n<main>\n",
		   counts_left(&audit->summary.counts) ? "not " : "");
}

static void write_caveat(Buf *out, int64_t count, const char *noun, const char *consequence)
{
	if (!count)
		return;
	buf_add(out, S("<p class=\"caveat\"><strong>"));
	markup_count(out, count, noun);
	buf_printf(out, "</strong> %s</p>\n", consequence);
}

/* Whether this kind of fault was looked for, so that finding none is good news. */
static bool was_checked(const Audit *audit, FindingKind kind)
{
	if (kind == FOUND_SITEMAP_ONLY)
		return audit->has_sitemap;
	if ((kind == FOUND_NOINDEX && !audit->has_sitemap) ||
	    (kind == FOUND_MIXED_CONTENT && !audit->has_https) ||
	    (kind == FOUND_HREFLANG && !audit->has_translations) ||
	    (kind == FOUND_BAD_CANONICAL && audit->unknown_canonicals))
		return false;
	if (kind == FOUND_BROKEN || kind == FOUND_LOOP || kind == FOUND_CHAIN)
		return audit->began;
	return audit->pages > audit->unread;
}

static void write_checklist(Buf *out, const Audit *audit)
{
	Buf failed = {0}, passed = {0};
	for (const Section *section = sections; section->severity != NOTE; section++) {
		int64_t count = audit->found[section->kind];
		if (count) {
			buf_printf(&failed,
				   "<li><a href=\"#%s\"><span class=\"tag %s\">%s</span> %s <b>",
				   finding_names[section->kind], severity_names[section->severity],
				   severity_names[section->severity], section->title);
			markup_count(&failed, count, section->noun);
			buf_add(&failed, S("</b></a></li>\n"));
		} else if (was_checked(audit, section->kind)) {
			buf_printf(&passed, "<li>No %c%s%s</li>\n", ascii_lower(section->title[0]),
				   section->title + 1,
				   section->kind == FOUND_BROKEN && !audit->has_assets
					   ? " between pages"
					   : "");
		}
	}
	buf_printf(out, "<section>\n<h2>%s</h2>\n",
		   failed.n   ? "What needs fixing"
		   : passed.n ? "Nothing was found that needs fixing"
			      : "Nothing has been crawled yet");
	write_caveat(out, counts_left(&audit->summary.counts), "URL",
		     "still to be fetched, so this report is incomplete.");
	if (audit->freshness.loss.n) {
		buf_add(out, S("<p class=\"caveat\"><strong>This pass failed:</strong> "));
		markup_text(out, buf_str(&audit->freshness.loss), LONGEST_CAUSE);
		buf_add(out, S("</p>\n"));
	}
	write_caveat(out, audit->freshness.stale, "page",
		     "gave no lasting answer, so the last version was checked.");
	write_caveat(out, audit->summary.unprocessed, "page", "stored with links not yet read.");
	write_caveat(out, audit->unread, "page",
		     "not kept, and so not checked for titles, duplicates or anchors.");
	if (failed.n)
		buf_printf(out, "<ul class=\"checklist\">\n%s</ul>\n", buf_cstr(&failed));
	if (passed.n)
		buf_printf(out, "<ul class=\"passed\">\n%s</ul>\n", buf_cstr(&passed));
	if (audit->began && !audit->has_assets)
		buf_add(out,
			S("<p class=\"caveat\"><strong>Assets were not checked:</strong> images, scripts "
			  "and styles need a crawl with <code>--assets</code>.</p>\n"));
	write_caveat(out, audit->outside, "URL", "outside the site, linked to but not checked.");
	write_caveat(
		out, audit->unknown_canonicals, "page",
		"with a canonical URL that was not checked; see <code>--check-external</code>.");
	buf_add(out, S("</section>\n"));
	buf_free(&failed);
	buf_free(&passed);
}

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

/* With `by_status`, the first digit of a label sets its colour. */
static void write_chart(Buf *out, const char *title, const Bars *bars, bool by_status)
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

static void write_overview(Buf *out, const Audit *audit)
{
	const Counts *counts = &audit->summary.counts;
	const struct {
		const char *label;
		int64_t count;
	} tiles[] = {{"Fetched", counts->urls[DONE]},
		     {"Failed", counts->urls[FAILED]},
		     {"Skipped", audit->found[FOUND_SKIPPED]},
		     {"Still to fetch", counts_left(counts)}};
	buf_add(out, S("<section>\n<h2>The crawl</h2>\n<dl>\n"));
	for (size_t i = 0; i < COUNT(tiles); i++) {
		buf_printf(out, "<div><dt>%s</dt><dd>", tiles[i].label);
		markup_number(out, tiles[i].count);
		buf_add(out, S("</dd></div>\n"));
	}
	buf_add(out, S("<div><dt>Downloaded</dt><dd>"));
	figures_add_bytes(out, counts->bytes);
	buf_add(out, S("</dd></div>\n"));
	if (audit->times.n) {
		buf_add(out, S("<div><dt>Median time</dt><dd>"));
		markup_number(out, audit->median_time);
		buf_add(out, S(" ms</dd></div>\n"));
	}
	buf_add(out, S("</dl>\n<div class=\"charts\">\n"));
	write_chart(out, "Statuses", &audit->statuses, true);
	write_chart(out, "Content types", &audit->types, false);
	write_chart(out, "Pages, by clicks from the start", &audit->depths, false);
	write_chart(out, "Response times", &audit->times, false);
	buf_add(out, S("</div>\n</section>\n"));
}

static void write_section(Buf *out, const Section *section, const Audit *audit, Str origin)
{
	buf_printf(out, "<section id=\"%s\">\n<h2>%s", finding_names[section->kind],
		   section->title);
	if (section->noun) {
		buf_printf(out, " <span class=\"tag %s\">", severity_names[section->severity]);
		markup_count(out, audit->found[section->kind], section->noun);
		buf_add(out, S("</span>"));
	}
	buf_printf(out, "</h2>\n<p>%s</p>\n", section->advice);
	findings_table_write(out, section, audit, origin);
	buf_add(out, S("</section>\n"));
}

void report_write_html(Buf *out, const Audit *audit)
{
	Url seed = {0};
	if (audit->seed)
		url_parse(&seed, str_of(audit->seed), NULL, S(""));
	write_header(out, audit, &seed);
	for (const Section *change = changes; change < changes + COUNT(changes); change++)
		if (audit->found[change->kind])
			write_section(out, change, audit, url_origin(&seed));
	if (audit->compared && !audit->found[FOUND_NEW] && !audit->found[FOUND_FIXED])
		buf_add(out,
			S("<section>\n<h2>Nothing is new or fixed since the last pass</h2>\n</section>\n"));
	write_checklist(out, audit);
	pass_chart_write(out, &audit->passes);
	write_overview(out, audit);
	for (const Section *section = sections; section->title; section++)
		if (audit->found[section->kind])
			write_section(out, section, audit, url_origin(&seed));
	buf_add(out, S("</main>\n<footer><p>Made by swim " SWIM_VERSION " from the run “"));
	markup_text(out, str_of(audit->run), LONGEST_NAME);
	buf_add(out, S("”. Long tables are cut; <code>swim-report --format tsv</code> lists every "
		       "finding.</p></footer>\n</body>\n</html>\n"));
	url_free(&seed);
}
