#include "text/spacing.h"

void text_collapse(Buf *out, Str text)
{
	static const bool is_space[256] = {
		[' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, ['\f'] = 1};
	char *to = buf_room(out, text.n);
	bool spaced = !out->n || ascii_space(to[-1]);
	for (size_t i = 0; i < text.n; i++) {
		bool space = is_space[(unsigned char)text.p[i]];
		*to = (char)(space ? ' ' : text.p[i]);
		to += !(space & spaced); /* a branch here would be mispredicted at each word */
		spaced = space;
	}
	out->n = (size_t)(to - out->p);
}

void text_trim(Buf *out)
{
	while (out->n && ascii_space(out->p[out->n - 1]))
		out->n--;
}
