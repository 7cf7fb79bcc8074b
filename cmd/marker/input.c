#include "marker/input.h"

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* A batch this large is worth a commit; at twice that, reading waits for the writer. */
enum { ENOUGH_BYTES = 6 << 20, ENOUGH_GROUPS = 512, LATE_MILLIS = 200 };

struct Intake {
	pthread_t thread;
	LineReader reader;
	atomic_bool pack;
	Dictionary *dictionary;
	int64_t faults;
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

static void hand_over(Intake *intake, Batch *batch, bool last)
{
	Batch *ready = &intake->ready;
	pthread_mutex_lock(&intake->lock);
	while (holds(ready, 2))
		pthread_cond_wait(&intake->changed, &intake->lock);
	bool first = !ready->groups.n && batch->groups.n;
	for (size_t i = 0; i < batch->groups.n; i++)
		PUSH(ready->groups, batch->groups.at[i]);
	ready->bytes += batch->bytes;
	batch->groups.n = batch->bytes = 0;
	intake->ended = last;
	if (first || last || holds(ready, 1))
		pthread_cond_signal(&intake->changed);
	pthread_mutex_unlock(&intake->lock);
}

static void *read_input(void *context)
{
	Intake *intake = context;
	LineReader *reader = &intake->reader;
	Gatherer gatherer = {.codec.dictionary = intake->dictionary};
	Batch batch = {0};
	bool readable = true;
	while (!reader->at_end && (readable = lines_fill(reader))) {
		for (Str line; lines_next(reader, &line);) {
			if (!gather_line(&gatherer, reader, line, intake->pack, &batch)) {
				report("line %ld: %s", reader->number, failure());
				intake->faults++;
			}
		}
		hand_over(intake, &batch, false);
		if (gatherer.open.n && !io_readable(reader->fd, LATE_MILLIS)) {
			gather_late(&gatherer, &batch);
			hand_over(intake, &batch, false);
		}
	}
	if (!readable)
		report("%s", failure());
	bool whole = gather_finish(&gatherer, &batch);
	if (!whole)
		report("%s", failure());
	intake->faults += !readable + !whole;
	hand_over(intake, &batch, true);
	batch_free(&batch);
	return NULL;
}

Intake *intake_start(int fd, bool pack, Dictionary *dictionary)
{
	Intake *intake = mem_new(sizeof *intake);
	*intake = (Intake){.reader = {.fd = fd, .limit = RECORD_LIMIT},
			   .pack = pack,
			   .dictionary = dictionary,
			   .lock = PTHREAD_MUTEX_INITIALIZER,
			   .changed = PTHREAD_COND_INITIALIZER};
	io_widen(fd);
	int error = pthread_create(&intake->thread, NULL, read_input, intake);
	if (!error)
		return intake;
	failure_set("cannot start a thread: %s", strerror(error));
	free(intake);
	return NULL;
}

bool intake_take(Intake *intake, Batch *batch, Millis linger, bool pack)
{
	intake->pack = pack;
	pthread_mutex_lock(&intake->lock);
	while (!intake->ready.groups.n && !intake->ended)
		pthread_cond_wait(&intake->changed, &intake->lock);
	Millis until = clock_steady() + linger;
	struct timespec deadline = {until / SECOND, until % SECOND * 1000000};
	while (linger && !intake->ended && !holds(&intake->ready, 1) &&
	       !pthread_cond_clockwait(&intake->changed, &intake->lock, CLOCK_MONOTONIC, &deadline))
		continue;
	*batch = intake->ready;
	intake->ready = (Batch){0};
	pthread_cond_signal(&intake->changed);
	pthread_mutex_unlock(&intake->lock);
	return batch->groups.n > 0;
}

int64_t intake_finish(Intake *intake)
{
	pthread_join(intake->thread, NULL);
	int64_t faults = intake->faults;
	buf_free(&intake->reader.buf);
	free(intake);
	return faults;
}
