/* The DevTools protocol on a socket: JSON messages, each ended by a NUL. */
#ifndef SWIM_DEVTOOLS_H
#define SWIM_DEVTOOLS_H

#include "base/clock.h"

#include <yajl/yajl_tree.h>

/* Set `fd`, which must not block, and zero the rest. */
typedef struct {
	int fd, last_id;
	Buf in, out;
	size_t taken, scanned; /* of `in` */
	size_t sent;           /* of `out` */
	yajl_val message;      /* the one last returned */
} DevTools;

void devtools_close(DevTools *devtools);

/*
 * Queues a command and returns its id. A NULL `session` is the browser's own. `params` is JSON with
 * ' for ", in which %s quotes a string, %S quotes a Str, %J is a Str of JSON, %B is a Str in
 * base64, %d is an int and %b a bool.
 */
int devtools_send(DevTools *devtools, const char *session, const char *method, const char *params,
		  ...);
/* Writes and reads what it can without waiting. Returns false once the browser has gone. */
bool devtools_exchange(DevTools *devtools);
/* Takes the next message that has been read, or gives NULL. It is valid until the next call. */
yajl_val devtools_next(DevTools *devtools);
/* Waits for the answer to a command, and drops all before it. NULL if none comes in time. */
yajl_val devtools_await(DevTools *devtools, int id, Millis timeout);

static inline bool devtools_has_unsent(const DevTools *devtools)
{
	return devtools->out.n > 0;
}

/* These follow a path such as "params.request.url". What is missing is NULL, "", 0 or false. */
yajl_val message_part(yajl_val message, const char *path);
const char *message_text(yajl_val message, const char *path);
double message_number(yajl_val message, const char *path);
bool message_flag(yajl_val message, const char *path);

static inline bool message_is(yajl_val message, const char *path, const char *text)
{
	return strcmp(message_text(message, path), text) == 0;
}

/* The first line of what a script threw, from the answer to Runtime.evaluate. */
Str message_exception(yajl_val answer);
/* Appends the bytes of a part that is in base64. */
void message_add_bytes(Buf *out, yajl_val message, const char *path);

#endif
