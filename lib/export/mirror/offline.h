/* The edits, other than to URLs, without which markup would not load from a disk as it did live. */
#ifndef SWIM_OFFLINE_H
#define SWIM_OFFLINE_H

#include "export/mirror/edits.h"
#include "html/document.h"

/*
 * Removes base URLs, integrity, crossorigin and security policies. Declares `charset`, unless that
 * is NULL. If the page was `rendered`, its scripts have done their work and must not run again.
 */
void offline_edit(Edits *edits, const Document *document, const char *charset, bool rendered);

#endif
