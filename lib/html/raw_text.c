/* Where raw text ends: HTML Standard, 13.2.5.2 to 13.2.5.5 and 13.2.5.9 to 13.2.5.31. */
#include "html/raw_text.h"

/* Whether `source` starts with `opener`, then the element's name and something that ends it. */
static bool starts_tag(Str source, Str opener, Element element)
{
	Str name = element_name(element);
	size_t end = opener.n + name.n;
	return source.n > end && str_starts(source, opener) &&
	       str_case_starts(str_from(source, opener.n), name) &&
	       (ascii_space(source.p[end]) || source.p[end] == '/' || source.p[end] == '>');
}

/* Between <!-- and -->, a script may hold <script> and </script> in pairs. */
static size_t escaped_length(Str source)
{
	bool nested = false;
	for (size_t n = 2; n < source.n; n++) {
		Str rest = str_from(source, n);
		if (str_starts(rest, S("-->")))
			return n;
		if (starts_tag(rest, S("<"), EL_SCRIPT)) {
			nested = true;
		} else if (starts_tag(rest, S("</"), EL_SCRIPT)) {
			if (!nested)
				return n;
			nested = false;
		}
	}
	return source.n;
}

size_t raw_text_length(Str source, Element element)
{
	if (element == EL_PLAINTEXT)
		return source.n;
	size_t n = 0;
	while ((n += str_find(str_from(source, n), '<')) < source.n) {
		Str rest = str_from(source, n);
		if (starts_tag(rest, S("</"), element))
			break;
		n += element == EL_SCRIPT && str_starts(rest, S("<!--")) ? escaped_length(rest) : 1;
	}
	return n;
}
