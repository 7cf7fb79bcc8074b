/* A page's links, as the one value that the extraction table holds. */
#ifndef SWIM_EDGES_H
#define SWIM_EDGES_H

#include "base/buf.h"

typedef struct {
	size_t rel; /* its offset in `rels` */
	int64_t target;
} Edge;

/* Empty when zeroed. */
typedef struct {
	ARRAY(Edge) list;
	Buf rels; /* each once, with a newline */
} Edges;

void edges_add(Edges *edges, Str rel, int64_t target);
/* Sets `json` to the targets by rel, each once, as in {"a":[2,3]}. Empty if there are none. */
Str edges_as_json(Edges *edges, Buf *json);
void edges_clear(Edges *edges);
void edges_free(Edges *edges);

#endif
