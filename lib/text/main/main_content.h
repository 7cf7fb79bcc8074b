/*
 * Tells a page's main content from its menus, banners and footers. Each block gets a first belief
 * from its clues. Decision trees then revise it, by what is believed of the blocks and
 * elements around it. The weights and the trees are learned by train.py.
 */
#ifndef SWIM_MAIN_CONTENT_H
#define SWIM_MAIN_CONTENT_H

#include "html/dom.h"

/* Hides all else. Of a page that has any text, some is left. */
void main_content_keep(Dom *dom);

#endif
