#include "swim/seeds.h"

#include "common/cli.h"
#include "common/redirects.h"
#include "frontier/redo.h"
#include "frontier/seed.h"
#include "http/status.h"
#include "query/rows.h"
#include "record/meta.h"
#include "url/url.h"

void seeds_announce(State *state, const Options *given)
{
	Url url = {0};
	Buf last = {0};
	for (size_t i = 0; i < given->operands.n; i++)
		if (url_parse_typed(&url, str_of(given->operands.at[i])) &&
		    !str_eq(url_origin(&url), buf_str(&last)) && seed_on_origin(state, S("")) &&
		    !seed_on_origin(state, buf_set(&last, url_origin(&url))))
			report("adding the site %.*s to the existing run '%s' in %s",
			       FMT(url_origin(&url)), state_run_name(given), state_path(given));
	buf_free(&last);
	url_free(&url);
}

void seeds_retry(State *state, const Options *given)
{
	ARRAY(int64_t) failed = {0};
	Rows *rows = rows_open(state, &(Options){0});
	for (size_t i = 0; i < given->operands.n; i++) {
		const Row *row = redirects_end(rows, rows_find(rows, str_of(given->operands.at[i])),
					       &(StoredPage){0}, NULL);
		if (row && str_eq(row->state, S("failed")) && status_temporary(row->status))
			PUSH(failed, row->id);
	}
	int64_t queued = 0;
	must(rows_close(rows) && (!failed.n || redo_requests(state, failed.at, failed.n, &queued)));
	free(failed.at);
}

static bool check(Rows *rows, const Row *seed, bool later_pass)
{
	StoredPage page;
	const Row *row = redirects_end(rows, seed, &page, NULL);
	if (!row)
		return false;
	if (str_eq(row->state, S("done")) && (!status_redirects(row->status) || row->unprocessed.n))
		return true;
	/* A page that is watched for until it is published is reported on the first night only. */
	bool absent = later_pass && !row->failing && (page.status == 404 || page.status == 410);
	StoredPage earlier;
	if (absent && rows_earlier_page(rows, row, &earlier) && earlier.status == page.status)
		return true;
	/* The pass has gone on through a stale page, and may have found changes that must be told.
	 */
	bool stale = later_pass && status_ok(page.status) && row->failing &&
		     !str_eq(row->reason, S("host-down"));
	Buf scratch = {0};
	Str detail = meta_text(page.meta, "detail", &scratch);
	Str reason = row->reason.n ? row->reason : S("its redirects lead to no page");
	report("could not fetch %.*s: %.*s%s%.*s", FMT(row->url), FMT(reason), detail.n ? ": " : "",
	       FMT(detail));
	buf_free(&scratch);
	return absent || stale;
}

bool seeds_check(State *state, const Options *given, bool any_page, bool later_pass)
{
	Rows *rows = rows_open(state, &(Options){0});
	bool typed = false, fetched = false;
	for (size_t i = 0; i < given->operands.n; i++) {
		const Row *row = rows_find(rows, str_of(given->operands.at[i]));
		typed |= row != NULL;
		fetched |= check(rows, row, later_pass);
	}
	if (!typed)
		fetched = any_page || check(rows, rows_next(rows), later_pass);
	must(rows_close(rows));
	return fetched;
}
