/* Raw text is the content of an element such as script or title, in which no tag counts. */
#ifndef SWIM_RAW_TEXT_H
#define SWIM_RAW_TEXT_H

#include "html/element.h"

/* The length of the raw text that starts `source`, up to the end tag of `element`. */
size_t raw_text_length(Str source, Element element);

#endif
