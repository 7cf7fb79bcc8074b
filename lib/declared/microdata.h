/* Microdata, by the HTML Standard, 5.2. */
#ifndef SWIM_MICRODATA_H
#define SWIM_MICRODATA_H

#include "declared/facts.h"

/* Adds the page's items to its facts, and any properties that belong to no item. */
void microdata_read(Facts *facts);

#endif
