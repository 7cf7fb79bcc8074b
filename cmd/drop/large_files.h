/* Removing the files of --large-files that no page needs any more. */
#ifndef SWIM_LARGE_FILES_H
#define SWIM_LARGE_FILES_H

#include "base/map.h"
#include "state/state.h"

typedef struct {
	Map doomed;        /* each path, by the name of its file */
	const char *token; /* of the run */
	int64_t removed;
} LargeFiles;

/*
 * Within a transaction, before anything is deleted: lists the run's files. Of its unfinished
 * downloads it lists all for a `whole_run`, and otherwise those that will not be resumed.
 */
LargeFiles large_files_list(State *state, bool whole_run);
/* After the deleting: takes those off the list that a page of any run still names. */
void large_files_spare_needed(LargeFiles *files, State *state);
/* Removes the files if the transaction was `committed`, and frees the list. Returns how many. */
int64_t large_files_finish(LargeFiles *files, bool committed);

#endif
