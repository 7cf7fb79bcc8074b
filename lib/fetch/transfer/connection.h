/* The connection that carries a request: which address it may reach, and when it is dead. */
#ifndef SWIM_CONNECTION_H
#define SWIM_CONNECTION_H

#include "fetch/transfer/curl_errors.h"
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
} Connection;

/* Makes it follow the connections of `easy`. It must not move afterwards. */
void connection_attach(Connection *connection, Client *client, CURL *easy);
/* Call it before each request. */
void connection_prepare(Connection *connection, CURL *easy);
/* Calls the request's `on_sent`, unless that has been done. */
void connection_note_sent(Connection *connection);
/*
 * Sets the cause of a failure that libcurl reports. If the origin needs a quirk that the handle
 * lacked, it notes that, and that the request was not answered.
 */
void connection_explain(Connection *connection, CURL *easy, CURLcode result, unsigned quirks);
bool connection_is_shared(const Connection *a, const Connection *b);
/*
 * Shuts the request's connection if it is still open, and nothing has come on it for that long.
 * libcurl would go on sending requests over such an HTTP/2 connection. Returns whether it did.
 */
bool connection_shut_if_silent(const Connection *connection, Millis silence);

#endif
