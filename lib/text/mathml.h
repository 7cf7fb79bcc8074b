/* MathML as TeX. */
#ifndef SWIM_MATHML_H
#define SWIM_MATHML_H

#include "html/dom.h"

/* Whether an element has that name, with any prefix. */
static inline bool mathml_is(const DomNode *node, Str name)
{
	return node->name.n >= name.n && (!node->element || node->element == EL_MATH) &&
	       str_case_eq(local_name(node->name), name);
}

/* Appends the TeX that a <math> was made from, if it says; otherwise a translation. */
void mathml_add_tex(Buf *out, const Dom *dom, uint32_t math);

#endif
