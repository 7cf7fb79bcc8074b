#include "scan/layer.h"

#include "html/reference.h"

/* The length of the shortest start of `source` that can be decoded apart from the rest. */
static size_t unit_length(Str source)
{
	uint32_t characters[2];
	size_t n = source.p[0] == '&' ? reference_read(source, IN_ATTRIBUTE, characters) : 0;
	if (str_starts(source, S("\r\n")))
		return 2;
	if (source.p[0] & 0x80)
		while (n < source.n && source.p[n] & 0x80)
			n++;
	return MAX(n, 1);
}

Str layer_decode(Layer *layer, Str source, bool traced)
{
	layer->source = source;
	layer->shifts.n = 0;
	layer->text = html_value(source, &layer->decoded);
	if (!traced || layer->text.p == source.p)
		return layer->text;
	layer->decoded.n = 0;
	for (size_t at = 0; at < source.n;) {
		Str unit = {source.p + at, unit_length(str_from(source, at))};
		size_t before = layer->decoded.n;
		html_decode(&layer->decoded, unit, IN_ATTRIBUTE);
		at += unit.n;
		if (layer->decoded.n - before != unit.n)
			PUSH(layer->shifts, (Shift){layer->decoded.n, at});
	}
	return layer->text = buf_str(&layer->decoded);
}

static const char *position_in_source(const Layer *layer, const char *in_text)
{
	size_t offset = (size_t)(in_text - layer->text.p), low = 0, high = layer->shifts.n;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (layer->shifts.at[middle].in_text <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	Shift last = low ? layer->shifts.at[low - 1] : (Shift){0};
	return layer->source.p + MIN(last.in_source + (offset - last.in_text), layer->source.n);
}

Str layer_source(const Layer *layer, Str piece)
{
	for (; layer; layer = layer->outer) {
		const char *start = position_in_source(layer, piece.p);
		piece = (Str){start,
			      (size_t)(position_in_source(layer, piece.p + piece.n) - start)};
	}
	return piece;
}

size_t layer_depth(const Layer *layer)
{
	return layer ? 1 + layer_depth(layer->outer) : 0;
}

void layer_free(Layer *layer)
{
	buf_free(&layer->decoded);
	free(layer->shifts.at);
}
