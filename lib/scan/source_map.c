#include "scan/source_map.h"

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

Str source_map_decode(SourceMap *map, Str source, bool mapped)
{
	map->source = source;
	map->shifts.n = 0;
	map->text = html_value(source, &map->decoded);
	if (!mapped || map->text.p == source.p)
		return map->text;
	map->decoded.n = 0;
	for (size_t at = 0; at < source.n;) {
		Str unit = {source.p + at, unit_length(str_from(source, at))};
		size_t before = map->decoded.n;
		html_decode(&map->decoded, unit, IN_ATTRIBUTE);
		at += unit.n;
		if (map->decoded.n - before != unit.n)
			PUSH(map->shifts, (Shift){map->decoded.n, at});
	}
	return map->text = buf_str(&map->decoded);
}

static const char *position_in_source(const SourceMap *map, const char *in_text)
{
	size_t offset = (size_t)(in_text - map->text.p), low = 0, high = map->shifts.n;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (map->shifts.at[middle].in_text <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	Shift last = low ? map->shifts.at[low - 1] : (Shift){0};
	return map->source.p + MIN(last.in_source + (offset - last.in_text), map->source.n);
}

Str source_map_find(const SourceMap *map, Str piece)
{
	for (; map; map = map->outer) {
		const char *start = position_in_source(map, piece.p);
		piece = (Str){start, (size_t)(position_in_source(map, piece.p + piece.n) - start)};
	}
	return piece;
}

size_t source_map_depth(const SourceMap *map)
{
	return map ? 1 + source_map_depth(map->outer) : 0;
}

void source_map_free(SourceMap *map)
{
	buf_free(&map->decoded);
	free(map->shifts.at);
}
