#include "mark/input.h"

#include "base/error.h"
#include "base/workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* A batch this large is worth a commit; at twice that, reading waits for the writer. */
enum { ENOUGH_BYTES = 1 << 20, ENOUGH_GROUPS = 512, LATE_MILLIS = 200, AMPLE_CORES = 4 };

struct Input {
	pthread_t thread;
	LineReader reader;
	_Atomic Bodies bodies;
	Dictionary *dictionary;
	int64_t faults;
	int filter_status;
	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	Batch ready;
	bool ended;
};

static bool holds(const Batch *batch, size_t times_enough)
{
	return batch->bytes >= times_enough * ENOUGH_BYTES ||
	       batch->groups.n >= times_enough * ENOUGH_GROUPS;
}

static void hand_over(Input *input, Batch *batch, bool last)
{
	Batch *ready = &input->ready;
	pthread_mutex_lock(&input->lock);
	while (holds(ready, 2))
		pthread_cond_wait(&input->changed, &input->lock);
	bool first = !ready->groups.n && batch->groups.n;
	for (size_t i = 0; i < batch->groups.n; i++)
		PUSH(ready->groups, batch->groups.at[i]);
	ready->bytes += batch->bytes;
	batch->groups.n = batch->bytes = 0;
	input->ended = last;
	if (first || last || holds(ready, 1))
		pthread_cond_signal(&input->changed);
	pthread_mutex_unlock(&input->lock);
}

static void *read_input(void *context)
{
	Input *input = context;
	LineReader *reader = &input->reader;
	Gatherer gatherer = {.codec.dictionary = input->dictionary};
	gatherer.codec.effort.own_core = workers_cores() >= AMPLE_CORES;
	Batch batch = {0};
	bool readable = true;
	while (!reader->at_end && (readable = lines_fill(reader))) {
		for (Str line; lines_next(reader, &line);) {
			if (record_filter_status(line)) {
				input->filter_status = record_filter_status(line);
			} else if (!gather_line(&gatherer, reader, line, input->bodies, &batch)) {
				report("line %ld: %s", reader->number, failure());
				input->faults++;
			}
		}
		hand_over(input, &batch, false);
		if (gatherer.open.n && !io_readable(reader->fd, LATE_MILLIS)) {
			gather_late(&gatherer, &batch);
			hand_over(input, &batch, false);
		}
	}
	if (!readable)
		report("%s", failure());
	bool whole = gather_finish(&gatherer, &batch);
	if (!whole)
		report("%s", failure());
	input->faults += !readable + !whole;
	hand_over(input, &batch, true);
	batch_free(&batch);
	return NULL;
}

Input *input_start(int fd, Bodies bodies, Dictionary *dictionary)
{
	Input *input = mem_new(sizeof *input);
	*input = (Input){.reader = {.fd = fd, .limit = RECORD_LIMIT},
			 .bodies = bodies,
			 .dictionary = dictionary,
			 .lock = PTHREAD_MUTEX_INITIALIZER};
	pthread_condattr_t steady;
	pthread_condattr_init(&steady);
	pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
	pthread_cond_init(&input->changed, &steady);
	pthread_condattr_destroy(&steady);
	io_widen(fd);
	int error = pthread_create(&input->thread, NULL, read_input, input);
	if (!error)
		return input;
	failure_set("cannot start a thread: %s", strerror(error));
	free(input);
	return NULL;
}

bool input_take(Input *input, Batch *batch, Millis linger, Bodies bodies)
{
	input->bodies = bodies;
	pthread_mutex_lock(&input->lock);
	while (!input->ready.groups.n && !input->ended)
		pthread_cond_wait(&input->changed, &input->lock);
	Millis until = clock_steady() + linger;
	struct timespec deadline = {until / SECOND, until % SECOND * 1000000};
	while (linger && !input->ended && !holds(&input->ready, 1) &&
	       !pthread_cond_timedwait(&input->changed, &input->lock, &deadline))
		continue;
	*batch = input->ready;
	input->ready = (Batch){0};
	pthread_cond_signal(&input->changed);
	pthread_mutex_unlock(&input->lock);
	return batch->groups.n > 0;
}

int64_t input_finish(Input *input, int *filter_status)
{
	pthread_join(input->thread, NULL);
	*filter_status = input->filter_status;
	int64_t faults = input->faults;
	buf_free(&input->reader.buf);
	free(input);
	return faults;
}
