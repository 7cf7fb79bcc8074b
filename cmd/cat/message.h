/* An HTTP request or response, as it travelled (RFC 9112). */
#ifndef SWIM_MESSAGE_H
#define SWIM_MESSAGE_H

#include "base/buf.h"

/* Empty when zeroed. Reading into it again reuses its memory; message_free releases that. */
typedef struct {
	Str start_line;
	int status; /* of a response; else 0 */
	Buf headers;
	Str body;       /* in the bytes that were read, or in the buffers below */
	bool too_large; /* the decoded body passed BODY_LIMIT */
	Buf unchunked, decoded;
} Message;

/* Splits off the head, after any interim responses. `body` is then the rest, as it travelled. */
void message_read_head(Message *message, Str bytes);
/* Undoes the body's chunks and compression, as a fetch of `url` would. If `truncated`, it may end
 * anywhere. */
bool message_decode_body(Message *message, Str url, bool truncated);
void message_free(Message *message);

#endif
