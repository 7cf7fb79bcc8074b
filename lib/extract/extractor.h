/* Gives each page to the scanner, the rules or the command that it calls for. */
#ifndef SWIM_EXTRACTOR_H
#define SWIM_EXTRACTOR_H

#include "base/workers.h"
#include "extract/command/command.h"
#include "extract/rules/rules.h"

#include <poll.h>

/* Holds a page while it is extracted, which with a command may take a while. */
typedef struct {
	Page page;
	Command command;
	Buf line; /* a copy of the page's record, while its command runs */
} PageSlot;

typedef struct {
	Buf out; /* records, for the owner to write */
	size_t succeeded, commands_failed;
	bool warned_of_output;
	size_t running, procs;
	ARRAY(PageSlot *) slots; /* the running ones first */
	const Options *options;
	unsigned scan_flags; /* the WANT_ bits that apply to every page */
	Rules rules;
	Buf handler, path;
	Workers *workers; /* for pages that need no command; NULL until the first */
} Extractor;

/* Fails for wrong options. Either way, the caller calls extractor_free once nothing is running. */
bool extractor_init(Extractor *extractor, const Options *options);
void extractor_free(Extractor *extractor);

/* Takes any record, whose line need not outlast the call. There must be room. Fails, and drops the
 * page, only if this machine lacks the resources to start a command. */
bool extractor_take(Extractor *extractor, const Record *record);

/* Adds to `out` the records of the oldest page that another thread has. False if there is none. */
bool extractor_collect(Extractor *extractor);

/* Whether a response that the record's page captured is still with its command. It must come first.
 */
bool extractor_must_wait(const Extractor *extractor, const Record *record);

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
