#include "http/media_type.h"

#include "base/error.h"
#include "http/headers.h"

bool media_types_check(const Options *options, OptionId id)
{
	EACH_OPTION (use, options, id) {
		for (Str list = str_of(use->value); list.n;) {
			Str type = str_trim(str_cut(&list, ',')), subtype = type;
			if (!header_is_token(str_cut(&subtype, '/')) || !header_is_token(subtype))
				return fail(
					"--type takes media types such as text/html or image/*, not '%.*s'",
					FMT(type));
		}
	}
	return true;
}

bool media_type_listed(const Options *options, OptionId id, Str type)
{
	EACH_OPTION (use, options, id) {
		for (Str list = str_of(use->value); list.n;) {
			Str wanted = str_trim(str_cut(&list, ','));
			if (str_case_eq(wanted, type) || str_eq(wanted, S("*/*")) ||
			    (str_ends(wanted, S("/*")) &&
			     str_case_starts(type, str_upto(wanted, wanted.n - 1))))
				return true;
		}
	}
	return false;
}
