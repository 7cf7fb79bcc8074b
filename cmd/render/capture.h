/* --capture: the responses to a page's requests, as pages of their own. */
#ifndef SWIM_CAPTURE_H
#define SWIM_CAPTURE_H

#include "base/pattern.h"
#include "render/visit.h"

typedef ARRAY(Pattern) Patterns;

/* Shared by all pages. Set `storage`, fill `patterns` and zero the rest. */
typedef struct {
	Patterns patterns;
	const StorageState *storage;
	Map printed; /* from the hash of a request to the hash of its response */
} Capturer;

typedef struct Capture Capture;

/* Those of one page, held until it is printed. Empty when zeroed. */
typedef struct {
	ARRAY(Capture *) list;
	Map by_request;
	size_t size;
	bool lost; /* a response could not be kept */
} Captures;

/* Compiles each use of an option. */
bool patterns_compile(Patterns *patterns, const Options *options, OptionId id);
bool patterns_match(Patterns *patterns, const Url *url);
void patterns_free(Patterns *patterns);

/* Adds a request of the page with this ID, whose URL matches. `answer` is NULL if none came. */
void captures_add(Capturer *capturer, Captures *captures, Str id, const Url *url, Post post,
		  const Answer *answer);
/* Adds the page's own response, under its URL with the route #!original. */
void captures_add_original(Capturer *capturer, Captures *captures, Str id, const Url *url,
			   const Answer *answer);
/* Appends a page for each response that no earlier page had, and then a link for every request. */
void captures_print(Capturer *capturer, Captures *captures, Buf *out);
void captures_free(Captures *captures);
void capturer_free(Capturer *capturer);

#endif
