#include "fetch/transfer/event_loop.h"

#include "base/error.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Few, so that in a burst of responses the first are followed up before the last are read. */
enum { EVENTS_AT_ONCE = 8 };

static int on_socket(CURL *easy, curl_socket_t fd, int what, void *context, void *known)
{
	(void)easy;
	EventLoop *loop = context;
	struct epoll_event event = {
		.events =
			(what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0),
		.data.fd = fd,
	};
	int change = what == CURL_POLL_REMOVE ? EPOLL_CTL_DEL
		     : known                  ? EPOLL_CTL_MOD
					      : EPOLL_CTL_ADD;
	/* A socket that cannot be watched costs its transfer a timeout; -1 would end them all. */
	if (epoll_ctl(loop->fd, change, fd, &event) != 0 && (errno == ENOMEM || errno == ENOSPC))
		loop->error = errno;
	if (change == EPOLL_CTL_ADD)
		curl_multi_assign(loop->multi, fd, loop);
	return 0;
}

static int on_timer(CURLM *multi, long millis, void *context)
{
	(void)multi;
	EventLoop *loop = context;
	loop->due = millis < 0 ? NEVER : clock_steady_micros() + MICROS(millis);
	return 0;
}

bool loop_open(EventLoop *loop, long connections)
{
	*loop = (EventLoop){
		.multi = curl_multi_init(), .fd = epoll_create1(EPOLL_CLOEXEC), .due = NEVER};
	if (!loop->multi || loop->fd < 0)
		return fail("cannot watch for connections: %s", strerror(errno));
	curl_multi_setopt(loop->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
	curl_multi_setopt(loop->multi, CURLMOPT_SOCKETDATA, loop);
	curl_multi_setopt(loop->multi, CURLMOPT_TIMERFUNCTION, on_timer);
	curl_multi_setopt(loop->multi, CURLMOPT_TIMERDATA, loop);
	curl_multi_setopt(loop->multi, CURLMOPT_MAXCONNECTS, connections);
	return true;
}

void loop_close(EventLoop *loop)
{
	if (!loop->multi)
		return;
	curl_multi_cleanup(loop->multi);
	close(loop->fd);
}

void loop_add(EventLoop *loop, CURL *easy)
{
	/* With a handle that is in no loop, this fails only for lack of memory. */
	if (curl_multi_add_handle(loop->multi, easy) != CURLM_OK)
		mem_exhausted();
	loop->added++;
	loop->running++;
}

void loop_remove(EventLoop *loop, CURL *easy)
{
	curl_multi_remove_handle(loop->multi, easy);
	loop->added--;
	/* Only libcurl knows whether it was still running. */
	curl_multi_socket_action(loop->multi, CURL_SOCKET_TIMEOUT, 0, &loop->running);
}

void loop_run(EventLoop *loop)
{
	struct epoll_event events[EVENTS_AT_ONCE];
	int count = epoll_wait(loop->fd, events, EVENTS_AT_ONCE, 0);
	for (int i = 0; i < count; i++) {
		uint32_t seen = events[i].events;
		/* After an error there may still be a response, so libcurl is told to read. */
		int what = (seen & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
			   (seen & EPOLLOUT ? CURL_CSELECT_OUT : 0);
		curl_multi_socket_action(loop->multi, events[i].data.fd, what, &loop->running);
	}
}

void loop_tick(EventLoop *loop)
{
	Micros now = clock_steady_micros();
	if (loop->due > now)
		return;
	/* libcurl does not repeat a time that has not changed, so an early call must come again. */
	loop->due = loop->running ? now + MICROS(1) : NEVER;
	curl_multi_socket_action(loop->multi, CURL_SOCKET_TIMEOUT, 0, &loop->running);
}

CURL *loop_take(EventLoop *loop, CURLcode *result)
{
	int left;
	const CURLMsg *message = curl_multi_info_read(loop->multi, &left);
	if (!message)
		return NULL;
	CURL *easy = message->easy_handle;
	*result = message->data.result;
	curl_multi_remove_handle(loop->multi, easy);
	loop->added--;
	return easy;
}
