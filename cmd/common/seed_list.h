/* Reading a list of seeds: URLs or link records, a line each, or a table with a column of URLs. */
#ifndef SWIM_SEED_LIST_H
#define SWIM_SEED_LIST_H

#include "frontier/seed.h"

/* The lines are valid during the call. */
typedef void SeedBatch(void *context, const SeedLine *seeds, size_t count);

typedef struct {
	SeedBatch *take;
	void *context;
	bool silent; /* it says nothing of what it refuses */
} SeedReader;

/* Whether an operand is -, which stands for the list on stdin. */
bool seed_list_is_named(const Options *options);
/* Passes on the operands, and for a - the list. Returns how many lines it refused, or dies. */
int64_t seed_list_read(const SeedReader *reader, const Options *options);
/* Makes stdin a file that holds the list from its start, so that it can be read again. */
void seed_list_keep(void);

#endif
