/* What came of a request. A refusal to ask is a response too, with only `error` and `detail`. */
#ifndef SWIM_RESPONSE_H
#define SWIM_RESPONSE_H

#include "base/microseconds.h"

typedef struct {
	int status;
	const char *error, *detail; /* the words of swim-records(5), when `status` is 0 */
	Str type, body;             /* the media type; the body without its Content-Encoding */
	Str wire; /* if it was asked for, the body with its one Content-Encoding, which is `coding`
		   */
	const char *coding;
	Str headers;      /* a line each, with secrets masked */
	Str raw_headers;  /* with the cookies, so never for a record */
	Str file, sha256; /* of a body that went to --large-files, which is then omitted */
	int64_t size;
	bool omitted, set_cookie, gave_up;
	bool unwanted;   /* --type leaves the body out, and it is here only for its links */
	bool resumable;  /* it broke off, but has added to a large file that can go on from there */
	bool ours;       /* this machine is at fault, not the site: see fetcher_fault */
	bool unanswered; /* the server may never have seen it, so it may be asked again */
	Micros started, elapsed; /* 0 if nothing was tried */
	Millis retry_after;
} Response;

/* Takes a response, which is valid only during the call. */
typedef void OnResponse(void *context, const Response *response);

#endif
