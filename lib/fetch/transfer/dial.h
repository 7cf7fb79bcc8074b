/* The connection that carries a request: which address it may reach, and when it is dead. */
#ifndef SWIM_DIAL_H
#define SWIM_DIAL_H

#include "fetch/transfer/cause.h"
#include "fetch/transfer/outgoing.h"

#include <netinet/in.h>

/* The two ends of a connection, as far as they tell it from the others. */
typedef struct {
	char address[INET6_ADDRSTRLEN];
	int port, local_port;
} Endpoints;

/* For each request, set the first four and zero the rest. */
typedef struct {
	Client *client;
	const Request *request;
	Cause *cause;
	const char *curl_detail;
	bool refused_address, tried_address;
	bool sent;
	bool unanswered; /* the connection ended in a way that says nothing about the URL */
	Endpoints endpoints;
} Dial;

/* Makes it follow the connections of `easy`. It must not move afterwards. */
void dial_attach(Dial *dial, Client *client, CURL *easy);
/* Call it before each request. */
void dial_prepare(Dial *dial, CURL *easy);
/* Calls the request's `on_sent`, unless that has been done. */
void dial_note_sent(Dial *dial);
/*
 * Sets the cause of a failure that libcurl reports. If the origin needs a quirk that the handle
 * lacked, it notes that, and that the request was not answered.
 */
void dial_explain(Dial *dial, CURL *easy, CURLcode result, unsigned quirks);
bool dial_shares_connection(const Dial *a, const Dial *b);
/*
 * Shuts the request's connection if it is still open, and nothing has come on it for that long.
 * libcurl would go on sending requests over such an HTTP/2 connection. Returns whether it did.
 */
bool dial_shut_if_silent(const Dial *dial, Millis silence);

#endif
