/*
 * Under --bodies wire, a page record also carries its body as the server sent it. BODY stays plain
 * for any filter, and a filter that changes it makes the wire bytes void.
 */
#ifndef SWIM_WIRE_H
#define SWIM_WIRE_H

#include "record/record.h"

typedef struct {
	Str coding; /* gzip, deflate, br or zstd */
	Str bytes;  /* empty if there are none */
} Wire;

/* Appends the keys that hold the wire bytes of that body. The key wire-coding goes before them. */
void wire_add_bytes(Buf *meta, Str bytes, Str body);
/* The wire bytes of a page with that body: those that were `shared`, or its own in `scratch`. */
Wire wire_of(const Record *page, Str body, Str shared, Buf *scratch);

#endif
