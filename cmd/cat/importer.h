/*
 * swim-cat --warc: prints the responses of WARC and WACZ files as page records.
 *
 * Most archives tie each response to a request beside it, and are printed as they are read. From
 * the first response that is not so, printing waits for a second reading, when the catalog knows
 * all the records. The second reading also gives the revisits their bodies.
 */
#ifndef SWIM_IMPORTER_H
#define SWIM_IMPORTER_H

#include "cat/page_choice.h"

/* The path - is stdin. Reports each fault and goes on, and returns whether there was none. */
bool import_archives(const char *const *paths, size_t count, PageChoice *choice);

#endif
