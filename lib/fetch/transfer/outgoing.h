/* A request as it goes out: its method, headers and credentials. */
#ifndef SWIM_OUTGOING_H
#define SWIM_OUTGOING_H

#include "fetch/transfer/client.h"
#include "record/post.h"

/* What a request is for, which decides how much of the body is downloaded. */
typedef enum {
	FOR_LIST,    /* a URL outside a crawl: a body that --type allows */
	FOR_CRAWL,   /* that, or a page whose links the crawl needs */
	FOR_SEED,    /* either, or a sitemap or feed */
	FOR_SITEMAP, /* a body of any type, which may be as large as a sitemap */
	FOR_MEMORY,  /* a body of any type, which never goes to --large-files */
	FOR_STATUS,  /* no body */
	FOR_ROBOTS,  /* as much of the body as the parser of robots.txt reads */
} Purpose;

typedef struct {
	const Url *url, *typed; /* see credentials_apply */
	Post post;
	bool head;
	bool wire;          /* see Response */
	bool keeps_type;    /* a POST with no type is sent with none */
	Str headers;        /* a line each; one that -H also gives is left out */
	const Url *referer; /* the page that led here; it may be empty */
	bool prefers_html;
	bool is_first, is_last; /* of its host's pages, as far as is known */
	bool public_only;
	bool own_cookies; /* `cookie` is sent, and the jar is left alone */
	Str cookie;
	Millis listen; /* see CallerRequest */
	Purpose purpose;
	void *context, *owner;
	/* Called once as the request goes out, or else as the transfer fails. */
	void (*on_sent)(void *context, void *owner);
	bool fresh_connection; /* uses neither an open connection nor a name that was looked up
				  before */
} Request;

/* The headers of a request. Empty when zeroed. */
typedef struct {
	struct curl_slist *headers;
	Buf scratch;
} Outgoing;

/* Sets the URL, method and credentials on the handle, and collects the headers. */
void outgoing_prepare(Outgoing *outgoing, const Client *client, CURL *easy, const Request *request);
bool outgoing_has(const Outgoing *outgoing, Str name);
/* Adds a header, unless there is one of that name. */
void outgoing_offer(Outgoing *outgoing, Str name, Str value);
/* Drops the headers. The owner frees `scratch` in the end. */
void outgoing_clear(Outgoing *outgoing);

#endif
