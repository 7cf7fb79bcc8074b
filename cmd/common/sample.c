#include "common/sample.h"

#include "common/cli.h"
#include "common/stage.h"
#include "http/status.h"
#include "query/redirects.h"
#include "record/meta.h"
#include "record/record.h"

static bool add_stored_page(Rows *rows, const Url *url, Str data, Buf *out)
{
	StoredPage page;
	const Row *row = rows ? redirects_follow(rows, url_text(url), data, &page) : NULL;
	return row && status_ok(page.status) && page.body && rows_add_record(rows, row, &page, out);
}

/* A GET goes as a bare URL, whose redirects swim-fetch follows. */
static void add_request(const Options *given, const Url *url, Str data, Buf *out)
{
	if (!data.p) {
		buf_printf(out, "%.*s\n", FMT(url_text(url)));
		return;
	}
	Buf meta = {0};
	meta_add(&meta, "data", data);
	if (opt_has(given, OPT_DATA_JSON))
		meta_add(&meta, "content-type", S("application/json"));
	record_begin(out, RECORD_JOB);
	record_add(out, S(""));
	record_add(out, url_text(url));
	record_add(out, S(""));
	record_add(out, S(""));
	record_add_escaped(out, buf_str(&meta));
	record_end(out, RECORD_JOB);
	buf_free(&meta);
}

void sample_add(const Options *given, const Options *options, const Url *url, Str data,
		Buf *records)
{
	bool needs_browser = opt_with(given, OPERATES) || opt_has(options, OPT_CAPTURE);
	State *state = needs_browser ? NULL : state_open(given, STATE_PEEK);
	Rows *rows = state ? rows_open(state, &(Options){0}) : NULL;
	if (!add_stored_page(rows, url, data, records))
		add_request(given, url, data, records);
	if (state) {
		must(rows_close(rows));
		state_close(state);
	}
}

void sample_fetch(const Options *options, Buf *records)
{
	stage_apply(stage_fetcher(options, "-L"), records);
}
