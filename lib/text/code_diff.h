/* Code whose removed and added parts differ only in their colour. */
#ifndef SWIM_CODE_DIFF_H
#define SWIM_CODE_DIFF_H

#include "html/dom.h"

/* If a <pre> has such parts, gives each of its lines the sign that it has in a diff. */
void code_diff_recognise(Dom *dom, uint32_t pre);

#endif
