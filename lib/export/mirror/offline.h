/* The edits, other than to URLs, without which markup would not load from a disk as it did live. */
#ifndef SWIM_OFFLINE_H
#define SWIM_OFFLINE_H

#include "export/mirror/edits.h"
#include "html/document.h"

/* What a copy gains. The markup is ASCII. */
typedef struct {
	const char *charset; /* to declare, or NULL */
	Str head, body;      /* for the start of the head, and the end of the body */
} Additions;

/*
 * Removes base URLs, integrity, crossorigin and security policies, and makes the additions. If the
 * page was `rendered`, its scripts have done their work and must not run again.
 */
void offline_edit(Edits *edits, const Document *document, Additions additions, bool rendered);

#endif
