/* The places in a page that a URL's fragment can name (HTML Standard, 7.4.6.3). */
#ifndef SWIM_ANCHORS_H
#define SWIM_ANCHORS_H

#include "html/document.h"

/* Other forges and package registries use it too. */
#define GITHUB_ID_PREFIX "user-content-"

/* The hashes of a page's ids and of its anchors' names, sorted. Its owner frees `at`. */
typedef struct {
	uint64_t *at;
	size_t n, room;
	bool as_on_github; /* set it before reading */
	bool refreshes;    /* the page sends its reader on to another at once */
} Anchors;

void anchors_read(Anchors *anchors, const Document *document);
/* Whether the fragment, given without its #, is right on any page, as "top" is. */
bool fragment_fits_any_page(Str fragment);
/* What stands in a template is no part of the page, so only a link in a template can name it. */
bool anchors_have(const Anchors *anchors, Str fragment, bool from_template);

#endif
