/* What a POST sends. A request is a GET or a POST: swim knows no other method. */
#ifndef SWIM_PAYLOAD_H
#define SWIM_PAYLOAD_H

#include "base/buf.h"

/* A GET when zeroed. */
typedef struct {
	bool post;
	Buf data;
	Buf type; /* empty for application/x-www-form-urlencoded */
} Payload;

/* Fails for another method, a GET with data, or a type that is more than a header's value. */
bool payload_set(Payload *payload, Str method, Str data, Str type);
/* Likewise from the keys `method`, `data` and `content-type`. Data alone means POST. */
bool payload_from_meta(Payload *payload, Str meta);
/* Leaves a GET. */
void payload_free(Payload *payload);

#endif
