/* The request that a page answers, as the exports need it. */
#ifndef SWIM_PAGE_REQUEST_H
#define SWIM_PAGE_REQUEST_H

#include "url/url.h"

/* For a GET, all but `url` are empty. */
typedef struct {
	Str url, method, data, content_type;
} PageRequest;

/* Appends what tells it from other requests for its path: "?query", "#/route" and "@POST-data". */
static inline void request_add_variant(Buf *out, const PageRequest *request, const Url *url)
{
	buf_add(out, str_from(url_text(url), url->path_end));
	if (!request->method.n)
		return;
	buf_addc(out, '@');
	buf_add(out, request->method);
	buf_add(out, request->data.n ? S("-") : S(""));
	buf_add(out, request->data);
}

#endif
