#include "export/dot.h"

/* Graphviz refuses a quoted string of 16 KiB, but joins several with +. */
enum { PIECE = 2048 };

/* A node's name is also its label, where a backslash or an &entity; would have a meaning. */
static void add_name(Buf *out, Str url)
{
	bool entities = str_find(url, ';') < url.n;
	buf_addc(out, '"');
	for (size_t i = 0; i < url.n; i++) {
		if (i && i % PIECE == 0)
			buf_add(out, S("\" + \""));
		if (url.p[i] == '"' || url.p[i] == '\\')
			buf_addc(out, '\\');
		buf_addc(out, url.p[i]);
		if (url.p[i] == '&' && entities)
			buf_add(out, S("amp;"));
	}
	buf_addc(out, '"');
}

void dot_begin(Buf *out)
{
	buf_add(out, S("strict digraph links {\n\trankdir=LR;\n\tnode [shape=box];\n"));
}

void dot_add_page(Buf *out, Str url)
{
	buf_addc(out, '\t');
	add_name(out, url);
	buf_add(out, S(";\n"));
}

void dot_add_link(Buf *out, Str source, Str target, Str rel)
{
	buf_addc(out, '\t');
	add_name(out, source);
	buf_add(out, S(" -> "));
	add_name(out, target);
	buf_add(out, str_eq(rel, S("redirect")) ? S(" [style=dashed];\n") : S(";\n"));
}

void dot_end(Buf *out)
{
	buf_add(out, S("}\n"));
}
