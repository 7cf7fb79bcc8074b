/*
 * Choosing how hard to pack a body. Each level may take a share of the time, and the strongest that
 * would have stayed within its share is used. Whether the packing thread is idle is no guide, since
 * on a busy machine its idle time belongs to the other stages.
 */
#ifndef SWIM_EFFORT_H
#define SWIM_EFFORT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { STRONG, MEDIUM, FAST, LEVEL_COUNT } Level;

/* Ready when zeroed. Times are in microseconds. */
typedef struct {
	int64_t last;         /* when a level was last chosen */
	int64_t behind[FAST]; /* how far each level would be past its share, had it packed all */
	bool own_core;        /* the other stages have cores enough without this one */
} Effort;

Level effort_choose(Effort *effort, int64_t now);
/* Notes how long the chosen level took. */
void effort_note(Effort *effort, Level level, int64_t took);

#endif
