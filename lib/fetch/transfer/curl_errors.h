/* Translates libcurl's failures into the errors of swim-records(5). */
#ifndef SWIM_CURL_ERRORS_H
#define SWIM_CURL_ERRORS_H

#include "fetch/body/cause.h"

#include <curl/curl.h>

/* Sets the cause and returns false. `sent` is whether the request had gone out. */
bool cause_of_curl(Cause *cause, CURLcode result, const char *detail, bool sent);

#endif
