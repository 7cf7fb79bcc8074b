/* Why a transfer has no response, and whether the site or this machine is at fault. */
#ifndef SWIM_CAUSE_H
#define SWIM_CAUSE_H

#include <curl/curl.h>
#include <stdbool.h>

/* No failure when zeroed. */
typedef struct {
	const char *error; /* a word of swim-records(5) */
	bool ours;
	char detail[2 * CURL_ERROR_SIZE];
} Cause;

/* Each of these notes a cause and returns false. */
bool cause_set(Cause *cause, const char *error, const char *detail);
bool cause_set_ours(Cause *cause, const char *detail);
/* For a failure that libcurl reports. `sent` is whether the request had gone out. */
bool cause_of_curl(Cause *cause, CURLcode result, const char *detail, bool sent);

#endif
