/* A page as the last good pass stored it and as the present one has, and what rules give on each.
 */
#ifndef SWIM_VERSIONS_H
#define SWIM_VERSIONS_H

#include "learn/trial_page.h"
#include "query/rows.h"

typedef struct {
	TrialPage old, now;
	bool other_rules; /* than the run's present ones were in force in the last good pass */
	Buf items;        /* as that pass stored them */
} Versions;

/* Counts of values or of items: those that there were, those that there are, and those in both. */
typedef struct {
	size_t old, now, same;
} Tally;

typedef ARRAY(uint64_t) Hashes;

/* NULL unless both passes have that request's page. */
Versions *versions_open(const Options *job, Rows *rows, int64_t id);
void versions_free(Versions *page);
/* A hash for each value of a field in one version. Any `items` gains them too, one for each item.
 */
Hashes versions_read(Versions *page, bool old, const Rule *item, Rule *field, Hashes *items);
/* Adds to the tally, and frees the hashes. 0 stands for an item with no value. */
void tally_add(Tally *tally, Hashes old, Hashes now);

#endif
