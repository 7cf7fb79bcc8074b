/*
 * Doing tasks on all cores, and getting them back in their order. One thread calls all of this.
 * Memory is bounded: there are few tasks, which are used again, and none is added to a large load.
 */
#ifndef SWIM_WORKERS_H
#define SWIM_WORKERS_H

#include <stddef.h>

typedef struct {
	size_t size;               /* of a task */
	void (*work)(void *task);  /* runs on any thread, so it touches nothing that is shared */
	void (*clear)(void *task); /* frees what a task holds; it is then zeroed */
} TaskKind;

typedef struct Workers Workers;

/* How many threads are worth starting here. */
size_t workers_cores(void);
/* The threads and the tasks last until the program ends. */
Workers *workers_start(const TaskKind *kind, size_t threads);

/* A task to fill in, either zeroed or as it was last used; or NULL if one must be taken first. */
void *workers_vacancy(Workers *workers);
/* Starts that task. `bytes` is the size of its input. */
void workers_give(Workers *workers, size_t bytes);
/* Waits for the oldest task, which is valid until the next call. NULL if there is none. */
void *workers_take(Workers *workers);

#endif
