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
	/* It has failed without a lasting answer: now, and in the last good pass. */
	bool failing, was_failing;
	bool gone; /* it had a page then, which this pass has not reached or has skipped */
	struct {
		int64_t response,
			extraction; /* the extraction is -1 for the response's present one */
	} own, earlier; /* its page in the two passes, for rows_page and rows_earlier_page */
	Str url, state, reason, handler, args, rel, meta, unprocessed;
	Str method, data, content_type; /* the method is GET or POST */
} Row;

/* One stored response. `body` and `extraction` are 0 if it has none, and equal if shared. */
typedef struct {
	int64_t id, attempt, body, extraction, size;
	int64_t body_row; /* differs where a server has packed the same body in two ways */
	Millis fetched;
	int status;
	Str type, meta, headers;
} StoredPage;

/* Sets `out` to another address of the same page. False if it has none. */
typedef bool UrlAlias(const void *context, Str url, Buf *out);

#endif
