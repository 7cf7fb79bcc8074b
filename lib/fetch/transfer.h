/* One request and its response, within the limits. A Transfer is used again and again. */
#ifndef SWIM_TRANSFER_H
#define SWIM_TRANSFER_H

#include "fetch/receiver.h"

typedef struct {
	const Url *url, *typed; /* see access_grant */
	Str etag, modified;
	Want want;
	void *owner;
	/* Called once as the request goes out, or else as the transfer fails. */
	void (*on_sent)(void *owner);
} Request;

/* What becomes a page. A refusal to ask is one too, with only `error` and `detail`. */
typedef struct {
	int status;
	const char *error, *detail; /* the words of swim-records(5), when `status` is 0 */
	Str type, headers, body;
	bool omitted, set_cookie, gave_up;
	bool unanswered;         /* the server may never have seen it, so it may be asked again */
	Micros started, elapsed; /* 0 if nothing was tried */
	Millis retry_after;
} Response;

typedef struct Transfer Transfer;

Transfer *transfer_new(Client *client);
void transfer_free(Transfer *transfer);

/* The URLs must stay as they are until the transfer has ended. */
void transfer_start(Transfer *transfer, const Request *request);
/* A transfer that has ended, or NULL. The response is good until transfer_clear. */
Transfer *transfer_take(Client *client, void **owner, Response *response);
/* Makes it ready to start again. */
void transfer_clear(Transfer *transfer);

#endif
