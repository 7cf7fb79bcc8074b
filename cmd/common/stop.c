#include "common/stop.h"

#include "common/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

/* timeout(1) signals its child and then the child's group: those two are one request. */
enum { ECHO_MILLIS = 50 };

static int wake[2] = {-1, -1};
static atomic_bool asked;
static _Atomic Millis first_signal;

static void on_signal(int number)
{
	int saved = errno;
	if (number == SIGINT || number == SIGTERM) {
		if (!first_signal) {
			first_signal = clock_steady();
		} else if (clock_steady() - first_signal > ECHO_MILLIS) {
			signal(number, SIG_DFL);
			raise(number);
		}
	}
	if (number == SIGINT || number == SIGTERM || number == SIGUSR1)
		asked = true;
	/* If the pipe is full, it is readable already. */
	ssize_t written = write(wake[1], "", 1);
	(void)written;
	errno = saved;
}

sigset_t stop_signals(void)
{
	sigset_t set;
	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGUSR1);
	return set;
}

void stop_wake_on(int signal_number)
{
	sigaction(signal_number,
		  &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
	/* swim starts its stages with signals blocked, so that an early one waits for this. */
	sigset_t set;
	sigemptyset(&set);
	sigaddset(&set, signal_number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

int stop_watch(void)
{
	if (wake[0] < 0 && pipe2(wake, O_CLOEXEC | O_NONBLOCK) != 0)
		die("cannot make a pipe: %s", strerror(errno));
	signal(SIGPIPE, SIG_IGN);
	stop_wake_on(SIGINT);
	stop_wake_on(SIGTERM);
	stop_wake_on(SIGUSR1);
	return wake[0];
}

void stop_clear(void)
{
	char bytes[256];
	while (read(wake[0], bytes, sizeof bytes) == sizeof bytes)
		continue;
}

bool stop_asked(void)
{
	return asked;
}
