/* What a visitor can open: the panels of tabs, accordions and details. */
#ifndef SWIM_PANELS_H
#define SWIM_PANELS_H

#include "html/dom.h"

typedef struct {
	uint32_t node;
	uint32_t start, size; /* of its label, in Dom.text */
} Panel;

typedef ARRAY(Panel) Panels;

/* Shows the hidden panels, and hides each tab that stands apart from its panel. Returns those. */
Panels panels_open(Dom *dom);
/* Puts each label before its panel, if that still shows anything. Nodes move. Frees the list. */
void panels_label(Dom *dom, Panels panels);

#endif
