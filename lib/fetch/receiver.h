/* A response as libcurl delivers it: what is kept of it, and the limits on its size. */
#ifndef SWIM_RECEIVER_H
#define SWIM_RECEIVER_H

#include "fetch/client.h"
#include "fetch/decoder.h"
#include "fetch/download.h"

typedef enum {
	WANT_BODY,   /* if --type allows, and within --max-size */
	WANT_ANY,    /* of any type, within --max-size */
	WANT_STATUS, /* no body */
	WANT_ROBOTS, /* as much of the body as the parser of robots.txt reads */
} Want;

typedef struct {
	const Client *client;
	CURL *easy;
	Want want; /* set it before each request */
	int status;
	Buf headers, type;
	Decoder *decoder;
	Download download;
	size_t header_bytes, dropped;
	bool headed;  /* the final response's headers are complete */
	bool omitted; /* the body is not wanted */
	bool enough;  /* all that is wanted has come, whatever libcurl says next */
	const char *error;
	char detail[CURL_ERROR_SIZE];
} Receiver;

/* Makes it receive the responses of `easy`. It must not move afterwards. */
void receiver_init(Receiver *receiver, Client *client, CURL *easy);
/* Makes it ready for the next response. */
void receiver_clear(Receiver *receiver);
void receiver_free(Receiver *receiver);
/* Notes why there is no response. Returns false. */
bool receiver_fail(Receiver *receiver, const char *error, const char *detail);

#endif
