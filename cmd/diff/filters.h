/* What is compared of a URL's text: the options before any --for, and after each that matches. */
#ifndef SWIM_FILTERS_H
#define SWIM_FILTERS_H

#include "base/map.h"
#include "common/ignore.h"
#include "common/reading.h"

typedef struct {
	Options options;
	TextReader *reader;
	Ignored ignored;
	bool any_order;
} Filter;

typedef struct {
	const char *text;
	Pattern pattern;
	bool matched; /* any URL */
} UrlPattern;

typedef struct {
	const Options *options;
	ARRAY(UrlPattern) patterns;
	Map by_matches; /* keyed by a 0 or a 1 for each pattern */
	Buf matches;
} Filters;

/* Dies if an option is wrong. */
void filters_start(Filters *filters, const Options *options);
/* It lasts until filters_finish. Dies if a pattern takes too long. */
Filter *filters_for(Filters *filters, Str url);
/* Says what matched nothing, and frees them. */
void filters_finish(Filters *filters);

#endif
