/* The encoding that a page declares, as charset_named gives it, or NULL. Nothing is guessed. */
#ifndef SWIM_CHARSET_LABEL_H
#define SWIM_CHARSET_LABEL_H

#include "base/str.h"

const char *charset_in_headers(Str headers);
/* In a meta element of the head or of the first 1024 bytes. */
const char *charset_in_html(Str body);
const char *charset_in_xml(Str body);
const char *charset_in_css(Str body);

#endif
