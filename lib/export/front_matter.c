#include "export/front_matter.h"

#include "base/utf8.h"

/* YAML 1.2, 5.1 and 5.7: in double quotes, with an escape for all that is not printable. */
void front_matter_add(Buf *out, const char *name, Str value)
{
	buf_printf(out, "%s: \"", name);
	while (value.n) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(value, &c);
		value = str_from(value, MAX(length, 1));
		if (is_control(c) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF)
			buf_printf(out, "\\u%04X", c);
		else if (c == '"' || c == '\\')
			buf_printf(out, "\\%c", (char)c);
		else
			utf8_add(out, c);
	}
	buf_add(out, S("\"\n"));
}

Str front_matter_get(Str file, const char *name, Buf *out)
{
	Str value = S("");
	str_cut(&file, '\n');
	for (Str line; !value.n && (line = str_cut(&file, '\n')).n && !str_starts(line, S("---"));)
		if (str_eq(str_cut(&line, ':'), str_of(name)))
			value = str_trim(line);
	out->n = 0;
	for (size_t i = 1; i + 1 < value.n; i++) {
		bool unprintable = str_starts(str_from(value, i), S("\\u"));
		i += unprintable ? S("\\u0000").n - 1 : value.p[i] == '\\';
		buf_addc(out, (char)(unprintable ? ' ' : value.p[i]));
	}
	return buf_str(out);
}
