/*
 * The fetcher: jobs and URLs in, records out. Nothing here blocks. The caller polls fetcher_fd for
 * up to fetcher_timeout, calls fetcher_step, and writes out and empties the output.
 *
 * Each folder includes only those below it:
 *	queue/		whether and when a job is requested, and the record that it ends as
 *	transfer/	one request and its response, through libcurl
 *	body/		decoding a body, and keeping it in memory or in a file
 *	robots/		robots.txt
 */
#ifndef SWIM_FETCHER_H
#define SWIM_FETCHER_H

#include "base/options.h"
#include "fetch/transfer/response.h"
#include "record/record.h"
#include "url/url.h"

typedef struct Fetcher Fetcher;
typedef struct Job Job;

/* Records are appended to `out`, and while much is there nothing new starts. NULL: a bad option. */
Fetcher *fetcher_open(const Options *options, Buf *out);
/* Saves the cookies, and frees it. It must be idle. Fails if cookies were lost. */
bool fetcher_close(Fetcher *fetcher);

void fetcher_add_url(Fetcher *fetcher, const Url *url);
void fetcher_add_job(Fetcher *fetcher, const Record *job);
bool fetcher_add_host(Fetcher *fetcher, const Record *host);
/* Whether to read more input. */
bool fetcher_has_room(const Fetcher *fetcher);

/*
 * A request of the caller's own, such as a browser's or a login form's. All the rules for a bare
 * URL hold for it, but it goes ahead of its host's jobs, ignores --type and -L, and prints no page.
 */
typedef struct {
	const Url *url;
	/* The URL that the user typed, if this comes of one. Without --auth-origin, only its origin
	 * gets credentials. */
	const Url *typed;
	Str method, data,
		content_type; /* GET, HEAD or POST; each may be empty, and no type is added */
	/* "Name: value" lines. Host, Cookie, User-Agent and those of the connection are dropped. */
	Str headers;
	bool public_only;
	/* Sends the Cookie among `headers`, and neither sends nor changes the jar. */
	bool own_cookies;
	Millis listen; /* for an event stream: the body is what comes within this time */
	OnResponse *on_response;
	void *context;
} CallerRequest;

/*
 * Copies and queues a request. `on_response` is called once, from fetcher_step, and may add and
 * cancel other requests. The job is valid until then. Another method gives NULL and a failure().
 */
Job *fetcher_request(Fetcher *fetcher, const CallerRequest *request);
/* Whether a request has had its turn at its host. */
bool fetcher_is_sending(const Job *job);
/* Drops a request, waiting or in flight. Its `on_response` is not called. */
void fetcher_cancel(Fetcher *fetcher, Job *job);

/* Turns cookies on, as -b does. Call it before anything is added. */
bool fetcher_use_cookies(Fetcher *fetcher);
/* Appends each cookie as a line of a Netscape cookie file. */
void fetcher_list_cookies(const Fetcher *fetcher, Buf *out);
/* Adds or replaces a cookie, from such a line. An expiry in the past removes it. */
bool fetcher_add_cookie(Fetcher *fetcher, Str line);

int fetcher_fd(const Fetcher *fetcher);
/* How long the caller may sleep, or NEVER. */
Micros fetcher_timeout(const Fetcher *fetcher);
void fetcher_step(Fetcher *fetcher);
/* Whether all that it was given has ended. */
bool fetcher_is_idle(const Fetcher *fetcher);

/* While paused, it starts only the caller's own requests. */
void fetcher_pause(Fetcher *fetcher, bool paused);
/* Pauses one host in the same way. `name` is as url_host gives it. */
void fetcher_pause_host(Fetcher *fetcher, Str name, bool paused);
/* Hands back every job that waits or is added later. The caller's own requests go on. */
void fetcher_stop(Fetcher *fetcher);
/* How many bare URLs were never fetched because of fetcher_stop. */
size_t fetcher_left(const Fetcher *fetcher);
/*
 * NULL, or what this machine ran out of: memory, descriptors or disk. The fetcher has then stopped,
 * and the caller's own requests fail too. The program should say so and exit 1.
 */
const char *fetcher_fault(const Fetcher *fetcher);

#endif
