/* The one reader of what a page declares: JSON-LD, microdata, and meta elements as of Open Graph.
 */
#ifndef SWIM_DECLARED_H
#define SWIM_DECLARED_H

#include "declared/facts.h"

/* The caller frees the facts with facts_free. Their size is in proportion to the page's. */
void declared_read(Facts *facts, const Dom *dom);

#endif
