/* What a page says of itself, in its meta elements, microdata, JSON-LD and headers. */
#ifndef SWIM_DECLARED_H
#define SWIM_DECLARED_H

#include "text/outline.h"

typedef enum {
	DECLARED_AUTHOR,
	DECLARED_PUBLISHED,
	DECLARED_LANGUAGE,
	DECLARED_DESCRIPTION,
	DECLARED_COUNT
} Declared;

/* Fills empty `values`, each with one line as the page wrote it. What is not declared stays empty.
 */
void declared_read(Buf values[DECLARED_COUNT], const Outline *outline, Str headers);

#endif
