#include "mark/edges.h"

#include "base/json.h"

/* A page has few rels, so a scan will do. */
static size_t rel_offset(Edges *edges, Str rel)
{
	enum { ROOM_FOR_RELS = 1024 };
	if (!rel.n || str_find(rel, '\n') < rel.n || edges->rels.n > ROOM_FOR_RELS)
		rel = S("link");
	Str all = buf_str(&edges->rels), rest = all;
	size_t offset = 0;
	while (rest.n && !str_eq(str_cut(&rest, '\n'), rel))
		offset = all.n - rest.n;
	if (offset == all.n) {
		buf_add(&edges->rels, rel);
		buf_addc(&edges->rels, '\n');
	}
	return offset;
}

void edges_add(Edges *edges, Str rel, int64_t target)
{
	bool usual = str_eq(rel, S("a")) && str_starts(buf_str(&edges->rels), S("a\n"));
	PUSH(edges->list, (Edge){usual ? 0 : rel_offset(edges, rel), target});
}

static int by_rel_and_target(const void *left, const void *right)
{
	const Edge *a = left, *b = right;
	if (a->rel != b->rel)
		return a->rel < b->rel ? -1 : 1;
	return (a->target > b->target) - (a->target < b->target);
}

Str edges_as_json(Edges *edges, Buf *json)
{
	const Edge *all = edges->list.at;
	json->n = 0;
	if (!edges->list.n)
		return S("");
	qsort(edges->list.at, edges->list.n, sizeof(Edge), by_rel_and_target);
	for (size_t i = 0; i < edges->list.n; i++) {
		if (i == 0 || all[i].rel != all[i - 1].rel) {
			Str rest = str_from(buf_str(&edges->rels), all[i].rel);
			buf_add(json, i ? S("],") : S("{"));
			json_add_string(json, str_cut(&rest, '\n'));
			buf_add(json, S(":["));
		} else if (all[i].target != all[i - 1].target) {
			buf_addc(json, ',');
		} else {
			continue;
		}
		buf_add_int(json, all[i].target);
	}
	buf_add(json, S("]}"));
	return buf_str(json);
}

void edges_clear(Edges *edges)
{
	edges->list.n = edges->rels.n = 0;
}

void edges_free(Edges *edges)
{
	free(edges->list.at);
	buf_free(&edges->rels);
}
