/* What the kernel enforces on the browser, and on every process that it starts. */
#ifndef SWIM_CONFINE_H
#define SWIM_CONFINE_H

#include <stdbool.h>

/*
 * Call it between fork and exec. The process then leads a group that is killed when the last writer
 * of the pipe `lifeline` has gone, can open no network socket, and has a limit on its memory.
 * On failure, errno says why.
 */
bool confine_self(int lifeline);

#endif
