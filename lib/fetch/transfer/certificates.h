/* Which certificates are trusted, for sites and for an https proxy. */
#ifndef SWIM_CERTIFICATES_H
#define SWIM_CERTIFICATES_H

#include "base/options.h"

#include <curl/curl.h>

/* The files and folder are NULL where libcurl's own apply. */
typedef struct {
	const char *file, *proxy_file, *folder;
	bool only_file, proxy_only_file; /* an option names the file, so no folder counts */
	bool verify, verify_proxy;
	/* The file is tried without the folder first: only then does libcurl parse it just once. */
	bool file_first;
} Certificates;

/* Reads the options, and then the variables that curl(1) reads. Fails if a file cannot be read. */
bool certificates_init(Certificates *certificates, const Options *options);
/* For a new handle. Without `thorough`, a certificate that only the folder vouches for may fail. */
void certificates_apply(const Certificates *certificates, CURL *easy, bool thorough);

#endif
