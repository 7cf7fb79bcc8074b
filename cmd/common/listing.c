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
	return listing;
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
	must(rows_close(listing->rows));
	state_close(listing->state);
	return !listing->faulty;
}
