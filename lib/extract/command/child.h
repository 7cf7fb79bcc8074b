/* A child process that, with all its own children, cannot outlive this one. */
#ifndef SWIM_CHILD_H
#define SWIM_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
	pid_t pid;    /* and process group, or 0 when there is none */
	int lifeline; /* closing it kills the group */
} Child;

/*
 * Starts a program with `fds` as its stdin, stdout and stderr. Returns 0 or an errno. The child has
 * a process group of its own, and no signal blocked or ignored.
 */
int child_start(Child *child, char *const *argv, char *const *environment, const int fds[3]);
bool child_has_exited(const Child *child);
/* Kills whatever is left of the group, and returns the child's wait status. */
int child_end(Child *child);

#endif
