/* Gives each page to the scanner, the rules or the command that it calls for. */
#ifndef SWIM_EXTRACTOR_H
#define SWIM_EXTRACTOR_H

#include "extract/command/command.h"
#include "extract/rules/rules.h"

#include <poll.h>

/* A place for one page, which stays only while its command runs. */
typedef struct {
	Page page;
	Command command;
	Buf line; /* the page's record, while it stays */
} PageSlot;

typedef struct {
	Buf out; /* records, for the owner to write */
	size_t succeeded, commands_failed;
	bool warned_of_output;
	size_t running, procs;
	ARRAY(PageSlot *) slots; /* the running ones first */
	const Options *options;
	unsigned wanted; /* of the scanner, on every page */
	Rules rules;
	Buf handler, path;
} Extractor;

/* Fails for wrong options. Either way, the caller calls extractor_free once nothing is running. */
bool extractor_init(Extractor *extractor, const Options *options);
void extractor_free(Extractor *extractor);

/* Takes any record, whose line need not outlast the call. There must be room. Fails, and drops the
 * page, only if this machine lacks the means to start a command. */
bool extractor_take(Extractor *extractor, const Record *record);

static inline bool extractor_has_room(const Extractor *extractor)
{
	return extractor->running < extractor->procs;
}

enum { FDS_PER_COMMAND = 2 };
/* Fills in the pollfds of each running command, and returns a timeout for poll(2). */
int extractor_watch(const Extractor *extractor, struct pollfd *fds);
/* Finishes the pages whose commands are over. SIGCHLD is also a reason to call it. */
void extractor_advance(Extractor *extractor);

#endif
