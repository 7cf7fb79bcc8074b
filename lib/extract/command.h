/* A command that extracts one page: its process, and what it prints. */
#ifndef SWIM_COMMAND_H
#define SWIM_COMMAND_H

#include "base/clock.h"
#include "extract/child.h"
#include "extract/page.h"

/* Idle when zeroed. Its owner frees `printed`. */
typedef struct {
	Child child;
	int output; /* to poll, or -1 once it has ended */
	Millis deadline;
	Buf printed;
} Command;

/* Starts a program with the page's body on its stdin, or fails the page. */
bool command_start(Command *command, char *const *argv, Page *page, Millis time_limit);
/*
 * Does what can be done without waiting; call it when `output` is readable, at SIGCHLD and at the
 * deadline. Returns true once the command is over, and the page has its findings or its fault.
 */
bool command_advance(Command *command, Page *page);

/* Adds the bare URLs, links and items that a command printed, or fails the page. */
void command_output_read(Page *page, Str printed);

#endif
