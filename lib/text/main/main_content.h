/* Tells a page's main content from its menus, banners and footers. */
#ifndef SWIM_MAIN_CONTENT_H
#define SWIM_MAIN_CONTENT_H

#include "html/dom.h"

/*
 * Hides all else, or with `comments` all but the comments of its readers too, which then come last.
 * Of a page that has any text, some is left.
 */
void main_content_keep(Dom *dom, bool comments);

#endif
