#include "status/pass_list.h"

#include "base/json.h"
#include "base/utf8.h"
#include "common/cli.h"
#include "query/passes.h"

static const char *const kept_names[] = {"none", "items", "all"};

static void add_text(Buf *out, const Pass *pass)
{
	buf_printf(out, "%-5lld ", (long long)pass->number);
	clock_format(out, pass->began);
	buf_addc(out, ' ');
	if (pass->ended)
		clock_format(out, pass->ended);
	else
		buf_printf(out, "%-20s", "-");
	buf_printf(out, " %-10s %7lld %7lld %6lld %6lld %s", pass_verdict(pass),
		   (long long)pass->pages, (long long)pass->items, (long long)pass->stale,
		   (long long)pass->broken, kept_names[pass->kept]);
	if (pass->loss) {
		buf_add(out, S("   "));
		utf8_add_printable(out, str_of(pass->loss), false);
	}
	buf_addc(out, '\n');
}

static void add_json_time(Buf *out, const char *name, Millis when)
{
	buf_printf(out, ",\"%s\":%s", name, when ? "\"" : "null");
	if (when) {
		clock_format(out, when);
		buf_addc(out, '"');
	}
}

static void add_json(Buf *out, const Pass *pass)
{
	buf_printf(out, "{\"number\":%lld", (long long)pass->number);
	add_json_time(out, "began", pass->began);
	add_json_time(out, "ended", pass->ended);
	buf_printf(
		out,
		",\"verdict\":\"%s\",\"pages\":%lld,\"items\":%lld,\"stale\":%lld,\"broken\":%lld,"
		"\"kept\":\"%s\",\"cause\":%s",
		pass_verdict(pass), (long long)pass->pages, (long long)pass->items,
		(long long)pass->stale, (long long)pass->broken, kept_names[pass->kept],
		pass->loss ? "" : "null");
	if (pass->loss)
		json_add_string(out, str_of(pass->loss));
	buf_add(out, S("}\n"));
}

void pass_list_print(State *state, bool as_json)
{
	Passes passes;
	must(passes_read(state, true, &passes));
	Buf out = {0};
	if (!as_json)
		buf_printf(&out, "%-5s %-20s %-20s %-10s %7s %7s %6s %6s kept\n", "pass", "began",
			   "ended", "verdict", "pages", "items", "stale", "broken");
	for (size_t i = 0; i < passes.n; i++)
		(as_json ? add_json : add_text)(&out, &passes.at[i]);
	cli_finish(&out);
	passes_free(&passes);
}
