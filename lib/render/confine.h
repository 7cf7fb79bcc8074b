/* What the kernel enforces on the browser, and on every process that it starts. */
#ifndef SWIM_CONFINE_H
#define SWIM_CONFINE_H

#include <stdbool.h>

/*
 * Call it between fork and exec. The process can then open no network socket, and has a limit on
 * its memory. On failure, errno says why.
 */
bool confine_self(void);

#endif
