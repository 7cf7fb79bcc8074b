/* What a page says of itself, in its meta elements, microdata, JSON-LD and headers. */
#ifndef SWIM_METADATA_H
#define SWIM_METADATA_H

#include "html/dom.h"

typedef enum {
	METADATA_AUTHOR,
	METADATA_PUBLISHED,
	METADATA_LANGUAGE,
	METADATA_DESCRIPTION,
	METADATA_COUNT
} MetadataField;

/* "author" and so on, as the fields of records are named. */
extern const char *const metadata_names[METADATA_COUNT];

/* Fills empty `values`, each with one line as the page wrote it, if it did. */
void metadata_read(Buf values[METADATA_COUNT], const Dom *dom, Str headers);

#endif
