/* One request and its response, within the limits. A Transfer is used again and again. */
#ifndef SWIM_TRANSFER_H
#define SWIM_TRANSFER_H

#include "fetch/payload.h"
#include "fetch/receiver.h"
#include "fetch/response.h"

typedef struct {
	const Url *url, *typed; /* see access_grant */
	const Payload *payload;
	Str headers; /* a line each; one that -H also gives is left out */
	bool public_only;
	Want want;
	void *context, *owner;
	/* Called once as the request goes out, or else as the transfer fails. */
	void (*on_sent)(void *context, void *owner);
} Request;

typedef struct Transfer Transfer;

Transfer *transfer_new(Client *client);
void transfer_free(Transfer *transfer);

/* The URLs and the payload must stay as they are until the transfer has ended. */
void transfer_start(Transfer *transfer, const Request *request);
/* A transfer that has ended, or NULL. The response is good until transfer_clear. */
Transfer *transfer_take(Client *client, void **owner, Response *response);
/* Ends a transfer that has not been taken. It has no response. */
void transfer_abort(Transfer *transfer);
/* Makes it ready to start again. */
void transfer_clear(Transfer *transfer);

#endif
