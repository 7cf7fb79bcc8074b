#include "text/markdown/code_block.h"

#include "text/markdown/escaping.h"
#include "text/plain.h"
#include "text/source_code.h"

void code_block_add(Buf *out, Str code, Str language)
{
	size_t fence = MAX(longest_backticks(code) + 1, 3);
	for (size_t i = 0; i < fence; i++)
		buf_addc(out, '`');
	buf_printf(out, "%.*s\n", FMT(language));
	for (size_t i = 0; i < code.n; i++)
		if (!str_starts(str_from(code, i), S("\r\n")))
			buf_addc(out,
				 (char)(code.p[i] == '\r' || code.p[i] == '\f' ? '\n' : code.p[i]));
	buf_addc(out, '\n');
	for (size_t i = 0; i < fence; i++)
		buf_addc(out, '`');
}

void code_block_of_element(Buf *out, const Dom *dom, uint32_t pre)
{
	Buf code = {0};
	plain_write(&code, dom, pre);
	Str lines = buf_str(&code);
	while (str_starts(lines, S("\n")))
		lines = str_from(lines, 1);
	if (lines.n)
		code_block_add(out, lines, code_language(dom, pre));
	buf_free(&code);
}
