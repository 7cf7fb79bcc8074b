/* The value that an input starts with, by its type's "value sanitization" (HTML
 * Standard, 4.10.5.1). */
#ifndef SWIM_INPUT_VALUE_H
#define SWIM_INPUT_VALUE_H

#include "login/form.h"

/* The result is in `scratch`, or in the tree. It may still have line breaks. */
Str input_value(const xmlNode *input, Buf *scratch);

#endif
