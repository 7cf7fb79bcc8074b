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
 * Removes base URLs, integrity, crossorigin and security policies, and makes the additions. A
 * `scriptless` copy also loses its scripts, and shows its lazy images without them.
 */
void offline_edit(Edits *edits, const Document *document, Additions additions, bool scriptless);
/*
 * Whether the page's scripts choose what to show by its path, though it is whole without them. A
 * copy has another path, where they would show "not found".
 */
bool offline_has_router(const Document *document);

#endif
