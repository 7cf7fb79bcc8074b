/* One request and its response, within the limits. */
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
	bool own_cookies; /* `cookie` is sent, and the jar is left alone */
	Str cookie;
	Millis listen; /* see CallerRequest */
	Want want;
	void *context, *owner;
	/* Called once as the request goes out, or else as the transfer fails. */
	void (*on_sent)(void *context, void *owner);
} Request;

typedef struct Transfer Transfer;

/* Transfers that can be used again. Set `client` and zero the rest. */
typedef struct {
	Client *client;
	ARRAY(Transfer *) spare;
} TransferPool;

void transfer_pool_free(TransferPool *pool);

/* The URLs and the payload must stay as they are until the transfer has ended. */
Transfer *transfer_start(TransferPool *pool, const Request *request);
/* A transfer that has ended, or NULL. The response is valid until transfer_release. */
Transfer *transfer_take(Client *client, void **owner, Response *response);
void transfer_release(TransferPool *pool, Transfer *transfer);
/* Ends and releases a transfer that has not been taken. */
void transfer_abort(TransferPool *pool, Transfer *transfer);

#endif
