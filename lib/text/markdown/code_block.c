#include "text/markdown/code_block.h"

#include "text/markdown/phrase.h"
#include "text/plain.h"

void code_block_add(Buf *out, Str code, Str language)
{
	size_t fence = MAX(longest_backticks(code) + 1, 3);
	for (size_t i = 0; i < fence; i++)
		buf_addc(out, '`');
	buf_printf(out, "%.*s\n", FMT(language));
	for (size_t i = 0; i < code.n; i++)
		if (!str_starts(str_from(code, i), S("\r\n")))
			buf_addc(out, (char)(code.p[i] == '\r' ? '\n' : code.p[i]));
	buf_addc(out, '\n');
	for (size_t i = 0; i < fence; i++)
		buf_addc(out, '`');
}

/* The HTML Standard suggests class="language-c" on the <code>; some pages put it on the <pre>. */
static Str language_of(const Dom *dom, uint32_t pre)
{
	const DomNode *nodes = dom->nodes.at;
	for (uint32_t i = pre; i < MIN(pre + 3, nodes[pre].end); i++) {
		for (Str classes = dom_attribute(dom, &nodes[i], S("class")); classes.n;) {
			Str name = str_cut(&classes, ' '), prefix = str_cut(&name, '-');
			size_t length = 0;
			while (length < name.n &&
			       (ascii_letter(name.p[length]) ||
				str_contains(S("0123456789+#-"), (Str){name.p + length, 1})))
				length++;
			if (str_eq(prefix, S("language")) || str_eq(prefix, S("lang")))
				return str_upto(name, length);
		}
	}
	return S("");
}

void code_block_of_element(Buf *out, const Dom *dom, uint32_t pre)
{
	Buf code = {0};
	plain_write(&code, dom, pre);
	if (code.n)
		code_block_add(out, buf_str(&code), language_of(dom, pre));
	buf_free(&code);
}
