#include "render/header_lines.h"

bool header_is_among(Str names, Str name)
{
	while (names.n)
		if (str_case_eq(str_cut(&names, ' '), name))
			return true;
	return false;
}

void header_lines_copy(Buf *out, Str lines, Str names, char end)
{
	while (lines.n) {
		Str line = str_cut(&lines, '\n'), name = str_upto(line, str_find(line, ':'));
		if (name.n == line.n || str_find(line, '\0') < line.n ||
		    header_is_among(names, name))
			continue;
		buf_add(out, line);
		buf_addc(out, end);
	}
}
