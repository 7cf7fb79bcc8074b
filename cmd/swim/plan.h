/* The pipelines that swim runs, as commands. */
#ifndef SWIM_PLAN_H
#define SWIM_PLAN_H

#include "base/options.h"

/* What a stage is there for. A plan has at most one of each. */
typedef enum { SOURCE_STAGE, FETCH_STAGE, COPY_STAGE, EXTRACT_STAGE, MARK_STAGE } Role;

typedef struct {
	Role role;
	Program program; /* 0 for a shell command, which is the last word */
	ARRAY(char *) words;
	int pid, status; /* as wait(2) gives it */
	int input;       /* a shell command's or swim-mark's, which swim holds too while it runs */
	bool early;      /* that command ended before its input did */
} Stage;

typedef struct {
	const Options *options; /* its secrets go to the stages in their environment */
	ARRAY(Stage) stages;
} Plan;

/* Appends one of our programs, with each option that it takes and then `flag` unless NULL. */
void plan_add(Plan *plan, Program program, const char *flag);
void plan_add_word(Plan *plan, const char *word);
/* The stage with that role, or NULL. */
Stage *plan_stage(const Plan *plan, Role role);
void plan_free(Plan *plan);

/* One run to the end, or with --filter one round, whose pages `tap` (unless NULL) sees first. */
Plan plan_crawl(const Options *options, const char *tap);
/* Extracts stored pages again: all, or those that are unprocessed. */
Plan plan_replay(const Options *options, bool all);

/* Appends the plan as a shell pipeline. No secret is shown. */
void plan_print(Buf *out, const Plan *plan);
/* Puts plan_replay on stderr, for the user to copy. */
void plan_show_replay(const Options *options, bool all);
/* Append a space and a word, or an option, quoted for the shell. */
void shell_add(Buf *out, const char *word);
void shell_add_option(Buf *out, const Given *use);

#endif
