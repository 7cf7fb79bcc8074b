/*
 * What comes after this process in its pipeline. It follows stdout from pipe to pipe, through the
 * processes that read them, as Linux shows them in /proc.
 */
#ifndef SWIM_DOWNSTREAM_H
#define SWIM_DOWNSTREAM_H

#include "base/mem.h"

#include <stdbool.h>
#include <sys/types.h>

/* Its owner frees `pipes.at`. */
typedef struct {
	ARRAY(ino_t) pipes; /* all that were ever seen, since a stage in the middle may end first */
	bool has_sibling;   /* at the last look, a process that our shell started was among them */
} Downstream;

/* Looks again, and returns whether it found more pipes. The first look needs stdout open. */
bool downstream_look(Downstream *downstream);

#endif
