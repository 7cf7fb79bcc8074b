/*
 * swim-check makes a seed of each file of a folder, as /a.html or /b/. If the site's links say /a
 * or /b/index.html instead, no visitor sees the seed's URL, and the report must not count it as a
 * second page.
 */
#ifndef SWIM_SPARE_SEEDS_H
#define SWIM_SPARE_SEEDS_H

#include "base/map.h"
#include "common/listing.h"

/* Finds those seeds, and rewinds the listing. The caller frees the map, which owns no values. */
Map spare_seeds_find(Listing *listing);
bool spare_seeds_have(const Map *spare, int64_t id);

#endif
