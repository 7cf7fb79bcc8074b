/* Importing the pages of archives, so that the order of their records does not matter. */
#ifndef SWIM_ARCHIVES_H
#define SWIM_ARCHIVES_H

#include "mark/marker.h"

/* The rel of a page that is a seed only because an archive has it and nothing led to it. */
#define REL_ARCHIVE "archive"

/* Whether an archived page replaces that of the marker's request. */
bool archives_prefer(Marker *marker, const Record *page);
/*
 * Ends an import. If the run has no seeds but those from archives, finds its seeds, depths and
 * parents anew. The earliest good capture is a seed, then the earliest that no seed leads to.
 */
bool archives_settle(Marker *marker);

#endif
