/* A command that extracts one page: its process, and what it prints. */
#ifndef SWIM_COMMAND_H
#define SWIM_COMMAND_H

#include "base/child.h"
#include "base/clock.h"
#include "extract/page.h"

/* Idle when zeroed. Its owner frees `output`. */
typedef struct {
	Child child;
	int output_fd, error_fd; /* to poll, or -1 once they have ended */
	Millis deadline;
	Buf output;
	bool wrote_errors;
} Command;

typedef enum {
	COMMAND_RUNNING,
	COMMAND_REFUSED,      /* the program cannot be run, so the page has failed */
	COMMAND_NO_RESOURCES, /* no processes, memory or descriptors; see failure() */
} CommandStart;

/* Starts a program with the page's body on its stdin. */
CommandStart command_start(Command *command, char *const *argv, Page *page, Millis time_limit);
/*
 * Does what can be done without waiting, and passes on the command's stderr. Call it when a
 * descriptor is readable, at SIGCHLD and at the deadline. Returns true once the command is over;
 * then either the page has failed, or `output` is whole.
 */
bool command_advance(Command *command, Page *page);

#endif
