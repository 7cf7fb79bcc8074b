#include "base/json.h"

#include "base/utf8.h"

void json_add_string(Buf *out, Str text)
{
	buf_addc(out, '"');
	while (text.n) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(text, &c);
		if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
			buf_addc(out, '\\');
			buf_addc(out, (char)(c == '\n' ? 'n' : c == '\t' ? 't' : c));
		} else if (is_control(c)) {
			buf_printf(out, "\\u%04x", c);
		} else {
			utf8_add(out, c);
		}
		text = str_from(text, MAX(length, 1));
	}
	buf_addc(out, '"');
}
