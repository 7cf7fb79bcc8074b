#include "common/listing.h"

#include "base/io.h"
#include "common/cli.h"
#include "frontier/tidy.h"

enum { WORTH_A_WRITE = 128 << 10 };

Listing listing_start(const Options *options, size_t skip, OpenMode access)
{
	Listing listing = {0};
	if (options->operands.n > skip) {
		listing.urls = options->operands.at + skip;
		listing.url_count = options->operands.n - skip;
	}
	if (listing.url_count && opt_with(options, SELECTS))
		die_usage("give URLs or --%s, not both", opt_with(options, SELECTS));
	if (!rows_check(options))
		die_usage("%s", failure());
	must((listing.state = tidy_open(options, access)));
	must((listing.rows = rows_open(listing.state, options)));
	must(passes_read(listing.state, false, &listing.passes));
	listing.pass = listing.passes.n ? &listing.passes.at[listing.passes.n - 1] : NULL;
	return listing;
}

const Pass *listing_named_pass(Listing *listing, const Options *options, OptionId id, Kept needed)
{
	const Pass *pass = passes_named(&listing->passes, opt_str(options, id));
	if (!pass || !passes_check_kept(&listing->passes, pass, needed))
		die_usage("--%s '%s': %s", option_table[id].name, opt_text(options, id), failure());
	return pass;
}

const Pass *listing_previous_pass(Listing *listing, Kept needed)
{
	const Pass *pass = listing->pass, *previous = NULL;
	for (const Pass *each = listing->passes.at; each < pass; each++)
		previous = pass_is_good(each) ? each : previous;
	if (previous && !passes_check_kept(&listing->passes, previous, needed))
		die("the last good pass before pass %lld is needed, but %s",
		    (long long)pass->number, failure());
	return previous;
}

void listing_choose(Listing *listing, const Pass *pass, const Pass *since)
{
	listing->pass = pass;
	rows_choose_passes(listing->rows, passes_at(&listing->passes, pass),
			   since ? since->number : 0);
}

void listing_choose_named(Listing *listing, const Options *options, OptionId id, Kept needed)
{
	const Pass *pass = listing_named_pass(listing, options, id, needed);
	listing_choose(listing, pass, NULL);
	if (pass->loss)
		report("pass %lld lost too much: %s", (long long)pass->number, pass->loss);
	if (!pass->ended)
		report("pass %lld is not finished", (long long)pass->number);
}

void listing_flush(Listing *listing)
{
	rows_pause(listing->rows);
	must(io_flush(&listing->out));
}

void listing_rewind(Listing *listing)
{
	rows_rewind(listing->rows);
	listing->next_url = 0;
	listing->found = false;
}

void listing_fault(Listing *listing, const Row *row)
{
	if (row)
		report("%.*s: %s", FMT(row->url), failure());
	else
		report("%s", failure());
	listing->faulty = true;
}

const Row *listing_next(Listing *listing)
{
	if (listing->out.n >= WORTH_A_WRITE)
		listing_flush(listing);
	const Row *twin = listing->found ? rows_find_next(listing->rows) : NULL;
	if (twin)
		return twin;
	listing->found = false;
	while (listing->next_url < listing->url_count) {
		const Row *row =
			rows_find(listing->rows, str_of(listing->urls[listing->next_url++]));
		if ((listing->found = row))
			return row;
		listing_fault(listing, NULL);
	}
	return listing->url_count ? NULL : rows_next(listing->rows);
}

bool listing_finish(Listing *listing)
{
	listing_flush(listing);
	buf_free(&listing->out);
	passes_free(&listing->passes);
	must(rows_close(listing->rows));
	state_close(listing->state);
	return !listing->faulty;
}
