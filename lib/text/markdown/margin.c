#include "text/markdown/margin.h"

#include <stdio.h>

void margin_open(Margin *margin, const char *marker, bool begun)
{
	size_t depth = margin->depth++;
	if (depth >= MARGIN_DEPTH)
		return;
	snprintf(margin->open[depth].marker, sizeof margin->open[depth].marker, "%s", marker);
	margin->open[depth].begun = begun;
}

bool margin_close(Margin *margin)
{
	return --margin->depth < MARGIN_DEPTH && margin->open[margin->depth].begun;
}

static void write_line(Margin *margin, Str line)
{
	Buf *out = margin->out;
	if (out->n)
		buf_addc(out, '\n');
	size_t start = out->n;
	for (size_t i = 0; i < MIN(margin->depth, MARGIN_DEPTH); i++) {
		const char *marker = margin->open[i].marker;
		if (!margin->open[i].begun && !line.n)
			break;
		if (margin->open[i].begun && marker[0] != '>')
			buf_printf(out, "%*s", (int)strlen(marker), "");
		else
			buf_add(out, str_of(marker));
		margin->open[i].begun = true;
	}
	while (!line.n && out->n > start && out->p[out->n - 1] == ' ')
		out->n--;
	buf_add(out, line);
}

void margin_write(Margin *margin, Str block)
{
	if (!block.n)
		return;
	if (margin->out->n && !margin->tight)
		write_line(margin, S(""));
	margin->tight = false;
	while (block.n)
		write_line(margin, str_cut(&block, '\n'));
}
