#include "base/workers.h"
#include "check.h"

enum { TASKS = 3000, THREADS = 3, LARGE = 10 << 20 };

typedef struct {
	uint32_t number, rounds, sum;
	size_t bytes;
} Task;

static size_t cleared;

static void add_up(void *argument)
{
	Task *task = argument;
	task->sum = 0;
	for (volatile uint32_t i = 0; i < task->rounds; i++)
		task->sum += task->number;
}

static void count_clearing(void *task)
{
	cleared += ((Task *)task)->bytes == LARGE;
}

static void tasks_come_back_done_and_in_order_and_large_ones_are_few(void)
{
	Workers *workers =
		workers_start(&(TaskKind){sizeof(Task), add_up, count_clearing}, THREADS);
	uint32_t given = 0, taken = 0;
	size_t large_given = 0, large_taken = 0;
	while (taken < TASKS) {
		Task *task = given < TASKS && check_random(3) ? workers_vacancy(workers) : NULL;
		if (task) {
			CHECK(task->bytes != LARGE);
			*task = (Task){given++, check_random(20000), 0,
				       check_random(5) ? 1 : LARGE};
			large_given += task->bytes == LARGE;
			workers_give(workers, task->bytes);
			CHECK(large_given - large_taken <= 2);
		} else if ((task = workers_take(workers))) {
			CHECK(task->number == taken++ && task->sum == task->number * task->rounds);
			large_taken += task->bytes == LARGE;
		} else {
			CHECK(taken == given);
		}
	}
	CHECK(!workers_take(workers) && cleared == large_given);
}

int main(void)
{
	RUN(tasks_come_back_done_and_in_order_and_large_ones_are_few);
	return check_done();
}
