/* Reading the headers of a response, as lines joined by newlines. */
#ifndef SWIM_HEADERS_H
#define SWIM_HEADERS_H

#include "base/clock.h"

#define LONGEST_RETRY_AFTER (7 * DAY)

/* Appends a line as it was received. A folded one joins the line before (RFC 9112, 5.2). */
void headers_add(Buf *headers, Str line);
/* Takes the next header of that name, and moves `headers` past it. */
bool headers_next(Str *headers, Str name, Str *value);
/* The first value of that name; empty if there is none. */
Str headers_get(Str headers, Str name);

/* Each points into the headers, as it was written there, and is empty if they do not say. */
typedef struct {
	Str type; /* such as text/html */
	Str charset;
} ContentType;

/* Reads the Content-Type headers by the Fetch Standard's "extract a MIME type". */
ContentType content_type_of(Str headers);
/* Replaces `out` with the media type in lower case, and returns it. */
Str headers_media_type(Str headers, Buf *out);
/* The Content-Length, or -1. */
int64_t headers_length(Str headers);

typedef struct {
	int64_t first, last, length;
} ContentRange;

/* Fails unless the Content-Range names some bytes of a whole of known length. */
bool headers_content_range(Str headers, ContentRange *range);
/* The wait that Retry-After asks for, or 0. */
Millis headers_retry_after(Str headers);
/*
 * Replaces `out` with the headers, and returns them. *** stands for the user and password of a URL,
 * for echoed credentials and, if `cookies` is set, for the value of each cookie.
 */
Str headers_mask(Str headers, bool cookies, Buf *out);

/* Whether text is a token, such as a header's name (RFC 9110, 5.6.2). */
bool header_is_token(Str text);
/* Reads an HTTP date. The result is negative if the text is not one. */
Millis header_date(Str text);
/* Whether text can be sent as a header's value, and add no other. */
bool header_is_value(Str text);

#endif
