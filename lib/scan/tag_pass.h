/* The link scanner's pass over a document's tags, which collects the values that hold URLs. */
#ifndef SWIM_TAG_PASS_H
#define SWIM_TAG_PASS_H

#include "scan/attributes.h"

/* Set the first three and zero the rest. The owner frees `values`. */
typedef struct {
	Str text;
	bool xml;
	unsigned wanted; /* of Wanted */
	Values values;
	Str base_href;            /* of the first base element; `p` is NULL if there is none */
	bool nofollow;            /* a robots meta element says so */
	size_t anchor;            /* the number of the latest anchor's value, from 1 */
	size_t templates;         /* open ones, whose content says nothing about the page */
	const char *noscript_end; /* of the latest noscript element */
} TagPass;

void tag_pass_run(TagPass *pass);

#endif
