/* The names by which a replay tool looks a request up in a CDXJ index, as Webrecorder defines them.
 */
#ifndef SWIM_CDXJ_H
#define SWIM_CDXJ_H

#include "base/clock.h"
#include "export/page_request.h"

/* Appends the data of a POST in the form of a query. */
void cdxj_add_request_body(Buf *out, const PageRequest *request);
/*
 * Appends the start of a line, such as "org,example)/a?b=1 20261225173000". The `p` of
 * `request_body` is NULL for a GET.
 */
void cdxj_add_key(Buf *out, Str url, Str request_body, Millis time);

#endif
