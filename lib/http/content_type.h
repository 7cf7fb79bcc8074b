/* What a response's Content-Type headers say, as the Fetch Standard's "extract a MIME type" reads
 * them. */
#ifndef SWIM_CONTENT_TYPE_H
#define SWIM_CONTENT_TYPE_H

#include "base/str.h"

/* Each points into the headers, as it was written there, and is empty if they do not say. */
typedef struct {
	Str type; /* such as text/html */
	Str charset;
} ContentType;

ContentType content_type_of(Str headers);

/* Whether text is a token, such as a header's name (RFC 9110, 5.6.2). */
bool header_is_token(Str text);

#endif
