/* Finding the last process of the shell pipeline that this one writes to. */
#ifndef SWIM_DOWNSTREAM_H
#define SWIM_DOWNSTREAM_H

#include <stdbool.h>

/*
 * Follows stdout from pipe to pipe, through the other children of our parent, as Linux shows them
 * in /proc. Returns the last one's process id, or 0 if stdout leads elsewhere.
 */
int downstream_end(void);
/* Whether that process is still running. */
bool downstream_alive(int pid);

#endif
