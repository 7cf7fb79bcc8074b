/* What a page says of itself as a text: its author, its date and the like. */
#ifndef SWIM_METADATA_H
#define SWIM_METADATA_H

#include "declared/facts.h"

typedef enum {
	METADATA_AUTHOR,
	METADATA_PUBLISHED,
	METADATA_LANGUAGE,
	METADATA_DESCRIPTION,
	METADATA_COUNT, /* of those that metadata_read gives */
	METADATA_MODIFIED,
	METADATA_HEADLINE,
} MetadataField;

/* "author" and so on, as the fields of records are named. */
extern const char *const metadata_names[METADATA_COUNT];

/* Replaces `value` with one line as the page wrote it, or with nothing, and returns it. */
Str metadata_find(Buf *value, MetadataField field, const Facts *facts, Str headers);
void metadata_read(Buf values[METADATA_COUNT], const Dom *dom, Str headers);

#endif
