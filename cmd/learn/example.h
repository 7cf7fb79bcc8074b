/* A value that a field should have, and the places on a page that have it. */
#ifndef SWIM_EXAMPLE_H
#define SWIM_EXAMPLE_H

#include "learn/trial_page.h"

typedef struct {
	Hit hit;
	OptionId kind; /* of a field that reads it there */
	char *path;    /* into the JSON-LD that has it, or NULL */
	char *cut;     /* if it is only a part of the text there, or NULL */
	double cost;   /* higher if the site's other pages are less likely to have it there */
} Spot;

/* Set `name`, `value` and `kind`, zero the rest, and call example_free. */
typedef struct {
	Str name, value;
	OptionId kind; /* the only kind of field that will do, or OPTION_COUNT */
	Buf folded, link, numbers[2];
	ARRAY(Spot) spots; /* in the order of the page */
} Example;

void example_find(Example *example, TrialPage *trial);
/* Whether a field of that kind has this value if it has read that one. */
bool example_is(const Example *example, OptionId kind, Str value);
/* Reports that it has no spot, with the texts of the page that are most like it. */
void example_report_missing(const Example *example, TrialPage *trial);
void example_free(Example *example);

#endif
