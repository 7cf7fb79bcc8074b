/* Mathematics, however a page writes it, as TeX. */
#ifndef SWIM_FORMULA_H
#define SWIM_FORMULA_H

#include "html/dom.h"

/*
 * If the node is MathML, a script of TeX or a picture of a formula, makes it a text node of TeX
 * with `formula` set, and hides the other renderings beside it. A text whose TeX goes on after a
 * <br> takes in the rest.
 */
void formula_recognise(Dom *dom, uint32_t index);

typedef struct {
	Str before, tex, after;
	bool display; /* it stands on a line of its own */
} Formula;

/* Finds the first TeX between \( \), \[ \] or $$ $$. It takes linear time over a whole text. */
bool formula_find(Str text, Formula *formula);

#endif
