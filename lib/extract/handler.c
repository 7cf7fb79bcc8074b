#include "extract/handler.h"

#include "base/error.h"

#include <unistd.h>

bool handler_name_check(Str name)
{
	if (str_starts(name, S(".")) || str_contains(name, S("/")) || str_contains(name, S("\0")))
		return fail("the handler '%.*s' is not a plain file name", FMT(name));
	return true;
}

bool handlers_exist(const Options *options)
{
	return opt_has(options, OPT_ON) || access(opt_text(options, OPT_HANDLERS), F_OK) == 0;
}

static bool check_one(const Options *options, const Given *use)
{
	Buf path = {0}, others = {0};
	buf_printf(&path, "%s/%s", opt_text(options, OPT_HANDLERS), use->value);
	bool found = strcmp(use->value, "-") == 0 || access(buf_cstr(&path), F_OK) == 0;
	EACH_OPTION (on, options, OPT_ON) {
		found |= strcmp(on->value, use->value) == 0;
		buf_printf(&others, "%s%s", others.n ? ", " : "; there are rules for ", on->value);
	}
	if (!found)
		failure_set("--%s %s: no --on names that handler, and there is no %s%s",
			    option_table[use->id].name, use->value, path.p, buf_cstr(&others));
	buf_free(&path);
	buf_free(&others);
	return found;
}

bool handlers_check(const Options *options, OptionId option)
{
	EACH_OPTION (use, options, option)
		if (!check_one(options, use))
			return false;
	return true;
}
