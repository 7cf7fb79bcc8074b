/* Starting a child process. None outlives this one, however this one dies. */
#ifndef SWIM_CHILD_H
#define SWIM_CHILD_H

#include "base/buf.h"

#include <signal.h>
#include <sys/types.h>

/* A command line or an environment. Empty when zeroed. A NULL always follows the last word. */
typedef ARRAY(char *) Words;

void words_add(Words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));
void words_free(Words *words);

typedef struct {
	char *const *argv;        /* a name without a slash is looked up in PATH */
	char *const *environment; /* NULL for this process's */
	const int *fds;           /* these become its descriptors 0, 1, 2 and so on */
	int fd_count;
	bool own_group;          /* Ctrl-C does not reach it, and all that it starts dies with it */
	const sigset_t *blocked; /* NULL for none; no signal is ignored */
	bool (*prepare)(void);   /* if set, runs last before the program; on failure sets errno */
} Launch;

typedef struct {
	pid_t pid;    /* 0 when there is none */
	int lifeline; /* closing it kills the child's own group; -1 without one */
} Child;

/* Returns 0 or an errno. */
int child_start(Child *child, const Launch *launch);
bool child_has_exited(const Child *child);
/* Waits for the child to exit, ends it, and returns its wait status. */
int child_wait(Child *child);
/* Kills whatever is left of the child and its own group, and returns its wait status. */
int child_end(Child *child);

/* Adds the path of one of swim's programs, which all lie in the folder of this one. */
void words_add_program(Words *words, const char *name);

#endif
