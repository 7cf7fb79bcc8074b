/* One of swim's programs, or a filter, as a command: to print for the shell, or to start. */
#ifndef SWIM_STAGE_H
#define SWIM_STAGE_H

#include "base/child.h"
#include "base/options.h"

typedef struct {
	Program program;        /* 0 for a filter, whose last word is a line for the shell */
	const Options *options; /* its secrets go to the program in its environment */
	Words words;            /* the owner frees them */
	Child child;
	int status; /* once it has ended, as a shell gives it */
} Stage;

/* That program with `flag`, unless it is NULL, and with each of the options that it takes. */
Stage stage_of(Program program, const Options *options, const char *flag);
/* swim-fetch, or with --render swim-render. */
Stage stage_fetcher(const Options *options, const char *flag);
/* swim-extract, or the command of --filter. If that fails, it ends with a `failed` record. */
Stage stage_extractor(const Options *options);

/* Appends it as a command for sh. No secret is shown. */
void stage_print(Buf *out, const Stage *stage);
/* Starts it with those as its stdin, stdout and stderr, or dies. */
void stage_start(Stage *stage, const int fds[3]);
/* Waits for it, sets its status, and says so if a signal has killed it. */
void stage_end(Stage *stage);
/* Runs it on `records`, replaces them with what it prints, and frees it. Exits if it fails. */
void stage_apply(Stage stage, Buf *records);

/* Append a space and a word, or an option, quoted for the shell. */
void shell_add(Buf *out, const char *word);
void shell_add_option(Buf *out, const Given *use);

#endif
