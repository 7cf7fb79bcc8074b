/* Recognises the queries that change something on a site, as a wiki's ?do=edit locks its page. */
#ifndef SWIM_ACTION_H
#define SWIM_ACTION_H

#include "base/str.h"

/* Whether the query of a link is such as ?action=delete, ?replytocom=7 or ?add-to-cart=12. */
bool link_names_action(Str link);

#endif
