/* Counting the items of two passes, by their kinds and by the values of their fields. */
#ifndef SWIM_ITEM_CENSUS_H
#define SWIM_ITEM_CENSUS_H

#include "base/options.h"
#include "pass/loss.h"
#include "state/db.h"

/* Set `facts` and zero the rest. */
typedef struct {
	Facts *facts;
	Map by_name; /* the facts of each kind and field */
	Buf name;
} ItemCensus;

/* Counts an extraction's items, as of the last good pass, of this one, or of both. */
void item_census_count(ItemCensus *census, Db *db, int64_t extraction, bool before, bool now);
/* Notes where the rules of the two jobs differ, and frees all but the facts. */
void item_census_finish(ItemCensus *census, const Options *before, const Options *now);

bool is_field_rule(const Given *rule);

#endif
