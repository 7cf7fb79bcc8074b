/* Getting a few pages without a crawl, as swim --try does. */
#ifndef SWIM_SAMPLE_H
#define SWIM_SAMPLE_H

#include "base/options.h"
#include "url/url.h"

/*
 * Appends the URL's stored page if the run has one that will do, and otherwise a request for it.
 * `options` are the whole job's. `data` is that of a POST, and its `p` is NULL for a GET.
 */
void sample_add(const Options *given, const Options *options, const Url *url, Str data,
		Buf *records);
/* Replaces each request among the records with its page, after any redirects. Exits on failure. */
void sample_fetch(const Options *options, Buf *records);

#endif
