/* What rows.h gives for a URL. */
#ifndef SWIM_ROW_H
#define SWIM_ROW_H

#include "base/clock.h"

/* One URL. Its text, and all that is read for it, is good until the Rows move or pause. */
typedef struct {
	int64_t id, parent, response, depth, tries, priority;
	Millis created, updated;
	int status; /* of the last attempt, or -1 */
	bool checking, seed;
	Str url, state, reason, handler, args, rel, meta, unprocessed;
	Str method, data, content_type; /* the method is GET or POST */
} Row;

/* One stored response. `body` and `extraction` are 0 if it has none, and equal if shared. */
typedef struct {
	int64_t id, attempt, body, extraction, size;
	Millis fetched;
	int status;
	Str type, meta, headers;
} StoredPage;

#endif
