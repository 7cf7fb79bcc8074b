/* Cells of tables that hold only an icon, such as a tick or a cross. */
#ifndef SWIM_ICONS_H
#define SWIM_ICONS_H

#include "html/dom.h"

/* Gives each such cell of a table the icon's name, or else a mark that no other icon there has. */
void icons_name(Dom *dom, uint32_t table);

#endif
