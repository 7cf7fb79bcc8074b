#include "http/status.h"

#include "base/error.h"

static bool read_range(Str word, int64_t *low, int64_t *high)
{
	word = str_trim(word);
	if (word.n == 3 && ascii_digit(word.p[0]) && str_case_eq(str_from(word, 1), S("xx"))) {
		*low = (int64_t)(word.p[0] - '0') * 100;
		*high = *low + 99;
		return true;
	}
	bool range = str_find(word, '-') < word.n;
	Str first = str_cut(&word, '-');
	return str_to_int(first, low) && str_to_int(range ? word : first, high) && *low <= *high &&
	       *high <= 999;
}

bool status_list_check(Str list)
{
	int64_t low, high;
	while (list.n) {
		Str word = str_cut(&list, ',');
		if (!read_range(word, &low, &high))
			return fail("'%.*s' is not a status such as 404, 5xx or 400-403",
				    FMT(word));
	}
	return true;
}

bool status_listed(Str list, int status)
{
	int64_t low, high;
	while (list.n)
		if (read_range(str_cut(&list, ','), &low, &high) && status >= low && status <= high)
			return true;
	return false;
}
