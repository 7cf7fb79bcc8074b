#include "common/figures.h"

#include "base/error.h"
#include "common/cli.h"
#include "record/record.h"
#include "state/reasons.h"

void figures_add_counts(Buf *out, const Counts *counts)
{
	buf_printf(out, "%lld done, %lld queued, %lld failed, %lld skipped",
		   (long long)counts->urls[DONE], (long long)counts_left(counts),
		   (long long)counts->urls[FAILED], (long long)counts->urls[SKIPPED]);
}

void figures_say_run(const char *what, const Options *options, const Counts *counts,
		     const char *more)
{
	Buf line = {0};
	figures_add_counts(&line, counts);
	report("%s the run '%s' in %s: %s%s", what, state_run_name(options), state_path(options),
	       buf_cstr(&line), more);
	buf_free(&line);
}

void figures_add_bytes(Buf *out, int64_t bytes)
{
	static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
	double size = (double)bytes;
	size_t unit = 0;
	for (; size >= 1000 && unit + 1 < COUNT(units); unit++)
		size /= 1000;
	buf_printf(out, "%.*f %s", unit > 0, size, units[unit]);
}

void figures_add_trouble(Buf *out, Str trouble)
{
	Str status = trouble, kind = str_cut(&status, '-');
	if (str_eq(trouble, S("robots-0")))
		buf_add(out, S("its robots.txt gives no answer"));
	else if (str_eq(kind, S("robots")) && status.n)
		buf_printf(out, "its robots.txt answers %.*s", FMT(status));
	else if (str_eq(kind, S("http")))
		buf_printf(out, "the server answers %.*s", FMT(status));
	else if (reason_in_words(trouble))
		buf_printf(out, "%c%s (%.*s)", ascii_lower(*reason_in_words(trouble)),
			   reason_in_words(trouble) + 1, FMT(trouble));
	else
		buf_add(out, trouble.n ? trouble : S("the site does not answer"));
}

void figures_add_wait(Buf *out, const SiteCount *site)
{
	bool one = site->urls[PENDING] == 1;
	buf_printf(out, "%lld URL%s of %s wait%s until ", (long long)site->urls[PENDING],
		   one ? "" : "s", site->origin, one ? "s" : "");
	clock_format(out, site->until + SECOND);
	buf_add(out, S(" ("));
	field_add(out, str_of(site->reason));
	if (*site->trouble && strcmp(site->trouble, site->reason) != 0 &&
	    strcmp(site->reason, "rate") != 0) {
		buf_add(out, S(": "));
		figures_add_trouble(out, str_of(site->trouble));
	}
	buf_addc(out, ')');
}

static const char *what_is_wrong(Symptom cause)
{
	switch (cause) {
	case REFUSAL:
		return "refused even pages that it served before, with 401 or 403,";
	case CHALLENGE:
		return "answered with a challenge for robots";
	case BAD_CERTIFICATE:
		return "shown a bad certificate";
	default:
		return "been down";
	}
}

void figures_add_outages(Buf *out, const Summary *summary)
{
	if (summary->network_down && counts_left(&summary->counts)) {
		buf_add(out, S("nothing has answered since "));
		clock_format(out, summary->network_down);
		buf_add(out, S("; the network, the resolver or the proxy may be down\n"));
	}
	for (size_t i = 0; i < summary->down.n; i++) {
		const SiteCount *site = &summary->down.at[i];
		int64_t left = site->urls[PENDING] + site->urls[RUNNING];
		buf_printf(out, "%s has %s since ", site->origin, what_is_wrong(site->cause));
		clock_format(out, site->down);
		if (left)
			buf_printf(out, "; %lld of its URLs wait%s", (long long)left,
				   left == 1 ? "s" : "");
		else
			buf_add(out,
				S("; its URLs were given up, and swim-redo queues them again"));
		if (*site->trouble) {
			buf_add(out, S("; "));
			figures_add_trouble(out, str_of(site->trouble));
		}
		buf_addc(out, '\n');
	}
}

void figures_say_loss(const Freshness *freshness)
{
	if (!freshness->loss.n)
		return;
	report("the last pass lost too much: %.*s", FMT(freshness->loss));
	report("the last good pass is kept, and swim-export writes it. If the site has really changed so, run once with --max-loss 100");
}

void figures_say_stale(const Freshness *freshness)
{
	bool one = freshness->stale == 1;
	if (freshness->stale)
		report("%lld page%s stale: %s gave no answer that could be believed, so the last good version is kept; swim-ls --state failed -o url,reason lists them",
		       (long long)freshness->stale, one ? " is" : "s are", one ? "it" : "they");
}

void figures_say_if_failed(State *state)
{
	Freshness freshness;
	must(freshness_read(state, &freshness));
	figures_say_loss(&freshness);
	buf_free(&freshness.loss);
}
