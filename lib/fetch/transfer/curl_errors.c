#include "fetch/transfer/curl_errors.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* Enough for the stack of a thread that looks up a name. */
enum { SPARE_MEMORY = 10 << 20 };

/* Browsers put up with old-tls and bad-header, but libcurl has no option to. No retry helps. */
static const char *error_of(CURLcode result, const char *detail, bool sent)
{
	switch (result) {
	case CURLE_URL_MALFORMAT:
		return "url";
	case CURLE_COULDNT_RESOLVE_HOST:
		return "dns";
	case CURLE_COULDNT_CONNECT:
		return "connect";
	case CURLE_SSL_CONNECT_ERROR:
		return strstr(detail, "legacy renegotiation") ? "old-tls" : "tls";
	case CURLE_WEIRD_SERVER_REPLY:
		return strcasestr(detail, "header") ? "bad-header" : "network";
	case CURLE_PEER_FAILED_VERIFICATION:
		return "certificate";
	case CURLE_BAD_CONTENT_ENCODING:
		return "encoding";
#if CURL_AT_LEAST_VERSION(8, 6, 0)
	case CURLE_TOO_LARGE:
#endif
	case CURLE_OUT_OF_MEMORY: /* an older libcurl's answer to a header line of over 100 KiB */
		return "too-large";
	case CURLE_OPERATION_TIMEDOUT:
		return sent ? "timeout" : "connect";
	default:
		return sent ? "network" : "connect";
	}
}

/*
 * The resolver and the TLS library report a lack of memory or descriptors as any other failure, so
 * this looks for itself. Returns what has run out, or NULL.
 */
static const char *shortage(void)
{
	void *memory = mmap(NULL, SPARE_MEMORY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);
	if (memory == MAP_FAILED)
		return "out of memory";
	munmap(memory, SPARE_MEMORY);

	/* A lookup takes a pair of sockets, and then opens files. */
	int pairs[2][2], opened = 0;
	while (opened < 2 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pairs[opened]) == 0)
		opened++;
	bool exhausted = opened < 2 && (errno == EMFILE || errno == ENFILE);
	while (opened--) {
		close(pairs[opened][0]);
		close(pairs[opened][1]);
	}
	return exhausted ? "too many open files; see ulimit -n" : NULL;
}

bool cause_of_curl(Cause *cause, CURLcode result, const char *detail, bool sent)
{
	/* libcurl quotes a proxy's URL that it cannot use, password and all. */
	if (!*detail || strchr(detail, '@'))
		detail = curl_easy_strerror(result);
	const char *lack = shortage();
	if (lack)
		return cause_set_ours(cause, lack);
	if (result == CURLE_SSL_CACERT_BADFILE || (result == CURLE_OUT_OF_MEMORY && !sent) ||
	    strstr(detail, "thread failed to start"))
		return cause_set_ours(cause, detail);
	return cause_set(cause, error_of(result, detail, sent), detail);
}
