#include "text/spacing.h"

void text_collapse(Buf *out, Str text)
{
	char *to = buf_room(out, text.n);
	bool spaced = !out->n || ascii_space(to[-1]);
	for (size_t i = 0; i < text.n; i++) {
		bool space = ascii_space(text.p[i]);
		if (!space || !spaced)
			*to++ = (char)(space ? ' ' : text.p[i]);
		spaced = space;
	}
	out->n = (size_t)(to - out->p);
}

void text_trim(Buf *out)
{
	while (out->n && ascii_space(out->p[out->n - 1]))
		out->n--;
}
