/* One request and its response, from the start to the end or to its time limit. */
#ifndef SWIM_TRANSFER_H
#define SWIM_TRANSFER_H

#include "base/heap.h"
#include "fetch/transfer/outgoing.h"
#include "fetch/transfer/response.h"

typedef struct Transfer Transfer;

/* All transfers. Set `client` and zero the rest. */
typedef struct {
	Client *client;
	Heap active; /* by when each is next looked at */
	ARRAY(Transfer *) spare;
	bool stopping; /* a large file that can be resumed is left for later */
} TransferPool;

/* None may be active. */
void transfer_pool_free(TransferPool *pool);
/* When transfer_take may next have one, if nothing comes from the network; or NEVER. */
Micros transfer_pool_due(const TransferPool *pool);

/* The URLs and the POST's text must stay as they are until the transfer has been taken. */
Transfer *transfer_start(TransferPool *pool, const Request *request);
/* A transfer that has ended, or NULL. The response is valid until transfer_release. */
Transfer *transfer_take(TransferPool *pool, void **owner, Response *response);
void transfer_release(TransferPool *pool, Transfer *transfer);
/* Ends and releases a transfer that has not been taken, and is for no large file. */
void transfer_abort(TransferPool *pool, Transfer *transfer);

#endif
