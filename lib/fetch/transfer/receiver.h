/* A response as libcurl delivers it: what its headers decide, and whether it is whole. */
#ifndef SWIM_RECEIVER_H
#define SWIM_RECEIVER_H

#include "fetch/transfer/outgoing.h"
#include "fetch/transfer/response.h"

typedef struct {
	Client *client;
	CURL *easy;
	Buf headers, type, masked;
	Content content;

	const Request *request;
	PartialFile partial;
	bool ranged; /* the user or the caller asks for a part */
	int status;
	size_t header_bytes, dropped;
	bool headers_done; /* the final response's headers are complete */
	bool omitted;      /* the body is not wanted */
	bool unwanted;     /* --type leaves it out, but a crawl needs its links */
	bool set_cookie;
	bool restart; /* the part of a large file was of no use, and is gone */
	Cause cause;
} Receiver;

/* Makes it receive the responses of `easy`. It must not move afterwards. */
void receiver_init(Receiver *receiver, Client *client, CURL *easy);
/* Gets ready for the response. To resume a large file, it adds to the request's headers. */
void receiver_expect(Receiver *receiver, const Request *request, Outgoing *outgoing);
/* Call it once `headers` is complete. Returns whether to read the body. */
bool receiver_take_headers(Receiver *receiver, int status);
/* Whether the response is of use without the rest of its body. */
bool receiver_can_spare_body(const Receiver *receiver);
/*
 * Whether there is a response, given whether libcurl saw its end. If not, the cause is set, unless
 * it is libcurl's own.
 */
bool receiver_end(Receiver *receiver, bool complete);
/* Fills in what the status and the headers say. */
void receiver_describe(Receiver *receiver, Response *response);
/* Makes it ready for the next response. */
void receiver_clear(Receiver *receiver);
void receiver_free(Receiver *receiver);

#endif
