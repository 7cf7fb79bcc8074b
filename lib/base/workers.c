#include "base/workers.h"

#include "base/mem.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <string.h>

/* Pages differ tenfold in size, so a thread needs a few at hand while the oldest is not done. */
enum { TASKS_PER_THREAD = 4, MOST_THREADS = 16, LARGE_TASK = 1 << 20, LARGE_LOAD = 16 << 20 };

typedef struct {
	void *task;
	size_t bytes;
	bool done;
} Place;

struct Workers {
	TaskKind kind;
	pthread_mutex_t lock; /* of `given`, `begun` and each `done` */
	pthread_cond_t has_work, has_result;
	size_t given, begun, taken; /* counts of tasks, which go round the places */
	size_t load;                /* the bytes of those given and not taken */
	Place *last_taken;
	size_t place_count;
	Place places[];
};

size_t workers_cores(void)
{
	cpu_set_t cores;
	return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

/* The lock is held before and after. */
static void do_next(Workers *workers)
{
	Place *place = &workers->places[workers->begun++ % workers->place_count];
	pthread_mutex_unlock(&workers->lock);
	workers->kind.work(place->task);
	pthread_mutex_lock(&workers->lock);
	place->done = true;
	pthread_cond_signal(&workers->has_result);
}

static void *serve(void *argument)
{
	Workers *workers = argument;
	pthread_mutex_lock(&workers->lock);
	for (;;) {
		while (workers->begun == workers->given)
			pthread_cond_wait(&workers->has_work, &workers->lock);
		do_next(workers);
	}
	return NULL;
}

Workers *workers_start(const TaskKind *kind, size_t threads)
{
	threads = MIN(threads, MOST_THREADS);
	size_t count = TASKS_PER_THREAD * threads;
	Workers *workers = mem_new(sizeof *workers + count * sizeof(Place));
	*workers = (Workers){*kind, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
			     PTHREAD_COND_INITIALIZER, .place_count = count};
	for (size_t i = 0; i < count; i++)
		workers->places[i].task = mem_new(kind->size);
	/* A thread that cannot start is not missed, since the taker does what nobody has begun. */
	for (size_t i = 0; i < threads; i++)
		pthread_create(&(pthread_t){0}, NULL, serve, workers);
	return workers;
}

/* A task that was large would keep its memory. */
static void clear_last(Workers *workers)
{
	Place *last = workers->last_taken;
	if (last && last->bytes > LARGE_TASK) {
		workers->kind.clear(last->task);
		memset(last->task, 0, workers->kind.size);
	}
	workers->last_taken = NULL;
}

void *workers_vacancy(Workers *workers)
{
	clear_last(workers);
	if (workers->given - workers->taken == workers->place_count || workers->load > LARGE_LOAD)
		return NULL;
	return workers->places[workers->given % workers->place_count].task;
}

void workers_give(Workers *workers, size_t bytes)
{
	pthread_mutex_lock(&workers->lock);
	Place *place = &workers->places[workers->given++ % workers->place_count];
	place->done = false;
	workers->load += place->bytes = bytes;
	pthread_mutex_unlock(&workers->lock);
	pthread_cond_signal(&workers->has_work);
}

void *workers_take(Workers *workers)
{
	clear_last(workers);
	if (workers->taken == workers->given)
		return NULL;
	Place *place = &workers->places[workers->taken % workers->place_count];
	pthread_mutex_lock(&workers->lock);
	if (workers->begun == workers->taken)
		do_next(workers);
	while (!place->done)
		pthread_cond_wait(&workers->has_result, &workers->lock);
	pthread_mutex_unlock(&workers->lock);
	workers->taken++;
	workers->load -= place->bytes;
	workers->last_taken = place;
	return place->task;
}
