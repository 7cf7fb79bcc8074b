/* Icons that stand for a value, such as a tick or a cross. */
#ifndef SWIM_ICONS_H
#define SWIM_ICONS_H

#include "html/dom.h"

/* Puts in the place of each in a table its name, or else a mark that no other icon there has. */
void icons_name_cells(Dom *dom, uint32_t table);
/* Does the same for those that start the items of a list, unless they are only bullets. */
void icons_name_items(Dom *dom, uint32_t list);
/* Appends the name or the mark of the icon that an element starts with, if it has one. */
void icon_add_name(Buf *out, const Dom *dom, uint32_t holder);
/* If an image draws an emoji, puts the character in its place. */
void icon_recognise_emoji(Dom *dom, uint32_t image);

#endif
