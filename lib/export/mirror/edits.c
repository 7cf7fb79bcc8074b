#include "export/mirror/edits.h"

void edits_add(Edits *edits, Str old, Str replacement)
{
	PUSH(edits->list, (Edit){old, edits->texts.n, replacement.n});
	buf_add(&edits->texts, replacement);
}

/* By place; at one place insertions come first, in the order in which they were added. */
static int compare_edits(const void *left, const void *right)
{
	const Edit *a = left, *b = right;
	if (a->old.p != b->old.p)
		return a->old.p < b->old.p ? -1 : 1;
	if (!a->old.n != !b->old.n)
		return a->old.n ? 1 : -1;
	return (a->start > b->start) - (a->start < b->start);
}

/* Letters, digits and some signs can be the second byte of a character, but these cannot. */
static size_t next_delimiter(Str text, size_t from)
{
	while (from < text.n && (unsigned char)text.p[from] >= '0' &&
	       (text.p[from] <= '9' || (unsigned char)text.p[from] >= '@'))
		from++;
	return from;
}

/* Walks the text and the bytes together. Its offsets are just past the same delimiter in each. */
typedef struct {
	Str text, bytes;
	size_t in_text, in_bytes;
} Alignment;

/* Offsets must come in rising order, and lie at a delimiter or in the ASCII after one. */
static size_t offset_in_bytes(Alignment *both, size_t offset)
{
	if (both->text.p == both->bytes.p)
		return offset;
	for (;;) {
		size_t in_text = next_delimiter(both->text, both->in_text);
		size_t in_bytes = next_delimiter(both->bytes, both->in_bytes);
		if (in_text == offset)
			return in_bytes;
		if (in_text > offset)
			return MIN(both->in_bytes + (offset - both->in_text), in_bytes);
		both->in_text = in_text + 1;
		both->in_bytes = MIN(in_bytes + 1, both->bytes.n);
	}
}

void edits_apply(Edits *edits, Str text, Str bytes, Buf *out)
{
	if (edits->list.n)
		qsort(edits->list.at, edits->list.n, sizeof(Edit), compare_edits);
	Alignment both = {text, bytes, 0, 0};
	size_t passed = 0, copied = 0; /* of the text, and of the bytes */
	for (size_t i = 0; i < edits->list.n; i++) {
		const Edit *edit = &edits->list.at[i];
		size_t start = (size_t)(edit->old.p - text.p);
		if (start < passed)
			continue;
		buf_add(out, str_from(str_upto(bytes, offset_in_bytes(&both, start)), copied));
		buf_add(out, str_upto(str_from(buf_str(&edits->texts), edit->start), edit->length));
		passed = start + edit->old.n;
		copied = offset_in_bytes(&both, passed);
	}
	buf_add(out, str_from(bytes, copied));
	edits->list.n = edits->texts.n = 0;
}

void edits_free(Edits *edits)
{
	free(edits->list.at);
	buf_free(&edits->texts);
}
