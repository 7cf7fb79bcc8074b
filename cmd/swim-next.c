/* swim-next: leases due work, prints it as jobs, and stays until those are back. */
#include "base/io.h"
#include "common/cli.h"
#include "common/stop.h"
#include "next/downstream.h"
#include "next/lease.h"
#include "query/rows.h"
#include "record/shared_bodies.h"
#include "state/lock.h"
#include "state/transaction.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* A swim-mark has MARK_GRACE to show itself, or longer while the end of the pipeline lives. */
#define MARK_GRACE (SECOND / 2)
#define MARK_POLL (SECOND / 50)
#define WAIT_NOTICE (5 * SECOND)
enum { ROUND_JOBS = 1000, STREAM_STEP = 1024, WORTH_A_LEASE = 64, WORTH_A_WRITE = 256 << 10 };

typedef enum { GOING, FINISHED, ROUND_OVER, NOTHING_DUE, STOPPED, READER_GONE, SILENCE } RoundEnd;

typedef struct {
	State *state;
	const Options *options;
	LeaseStyle style;
	int wake;
	Leased leased;
	Rows *rows;           /* for reading stored pages */
	int64_t allowed, out; /* jobs still to print, and jobs not yet back */
	Millis started, patience;
	Stopwatch silence;
	Millis last_busy; /* when it last had jobs out, or none were another pipeline's */
	Downstream downstream;
	bool mark_seen, told_of_holder;
} Next;

/* Notes how many jobs are out. Returns false if none has come back for too long. */
static bool note_jobs_out(Next *next, int64_t leased, int64_t out)
{
	if (!next->out || out < next->out + leased)
		next->silence = stopwatch_start();
	next->out = out;
	return stopwatch_read(&next->silence) < next->patience;
}

static RoundEnd check_silence(Next *next)
{
	int64_t out = lease_count_out(next->state);
	must(out >= 0);
	return note_jobs_out(next, 0, out) ? GOING : SILENCE;
}

/* Sleeps until the database changes, a signal comes, or `output` has one of those events. */
static short await(const Next *next, int output, short events, Millis longest)
{
	struct pollfd fds[] = {{next->wake, POLLIN, 0}, {output, events, 0}};
	if (poll(fds, COUNT(fds), (int)MAX(longest, 0)) > 0 && fds[0].revents)
		stop_clear();
	return fds[1].revents;
}

/* Writes what the output will take at once. It is non-blocking only meanwhile, since it is shared.
 */
static ssize_t write_some(Str bytes)
{
	int flags = fcntl(STDOUT_FILENO, F_GETFL);
	fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
	ssize_t count = write(STDOUT_FILENO, bytes.p, bytes.n);
	int cause = errno;
	fcntl(STDOUT_FILENO, F_SETFL, flags);
	errno = cause;
	return count < 0 && (cause == EAGAIN || cause == EINTR) ? 0 : count;
}

/*
 * Writes the records and empties the buffer. A pipe takes PIPE_BUF bytes whole, so a kill tears no
 * job. Pages go in larger pieces, since a torn one is known by its missing end.
 */
static RoundEnd send_records(Next *next, Buf *records, size_t piece_size)
{
	for (Str rest = buf_str(records); rest.n;) {
		if (!await(next, STDOUT_FILENO, POLLOUT, MIN(SECOND, next->patience))) {
			if (check_silence(next) == SILENCE)
				return SILENCE;
			continue;
		}
		Str piece = str_upto(rest, piece_size);
		const char *last = memrchr(piece.p, '\n', piece.n);
		ssize_t count =
			write_some(last ? str_upto(piece, (size_t)(last - piece.p) + 1) : piece);
		if (count < 0 && errno != EPIPE)
			die("cannot write the output: %s", strerror(errno));
		if (count < 0)
			return READER_GONE;
		rest = str_from(rest, (size_t)count);
	}
	records->n = 0;
	return GOING;
}

static void add_stored_page(Next *next, int64_t request, Buf *out)
{
	StoredPage page;
	const Row *row = rows_get(next->rows, request);
	if (row && rows_page(next->rows, row, &page) &&
	    rows_add_record(next->rows, row, &page, out))
		return;
	must(state_ok(next->state));
	report("%.*s: %s; it is fetched in full", FMT(row ? row->url : S("")), failure());
	rows_pause(next->rows);
	must(lease_refetch(next->state, request));
}

static RoundEnd wait_for_room(Next *next)
{
	if (await(next, STDOUT_FILENO, 0, MIN(SECOND, next->patience)))
		return READER_GONE;
	return stop_asked() ? STOPPED : check_silence(next);
}

/* Stored pages are read only as the next stage takes them, so that few are in memory. */
static RoundEnd send_jobs(Next *next)
{
	Leased *leased = &next->leased;
	RoundEnd ending = send_records(next, &leased->jobs, PIPE_BUF);
	if (leased->unchanged.n)
		io_widen(STDOUT_FILENO);
	for (size_t i = 0; i < leased->unchanged.n && ending == GOING;) {
		while (i < leased->unchanged.n && leased->jobs.n < WORTH_A_WRITE &&
		       !shared_is_full(FROM_NEXT))
			add_stored_page(next, leased->unchanged.at[i++], &leased->jobs);
		rows_pause(next->rows);
		ending = leased->jobs.n ? send_records(next, &leased->jobs, SIZE_MAX)
					: wait_for_room(next);
	}
	leased->unchanged.n = 0;
	return ending;
}

static bool worth_waiting(const Next *next, const Outlook *outlook)
{
	return outlook->out || opt_has(next->options, OPT_WAIT) ||
	       (outlook->others && next->style == LEASE_STREAM) ||
	       (outlook->next_due && outlook->next_due - clock_now() <= SOON);
}

/* All that is left is far off. A nightly pass may go on without the sites that wait. */
static RoundEnd stop_waiting(const Next *next, const Outlook *outlook)
{
	bool left = false;
	must(outlook->others || lease_leave_waiting_sites(next->state, &left));
	if (left)
		return GOING;
	Buf when = {0};
	clock_format(&when, outlook->next_due + SECOND);
	if (outlook->others)
		report("another pipeline holds the hosts that have work (process %d)",
		       outlook->holder);
	else
		report("nothing is due before %s; run again %s, or use --wait", buf_cstr(&when),
		       outlook->outage ? "to probe what is down at once" : "then");
	buf_free(&when);
	return NOTHING_DUE;
}

/* That process may be stopped or hung, and this one would wait in silence. */
static void name_holder(Next *next, const Outlook *outlook)
{
	if (outlook->out || !outlook->holder || outlook->next_due)
		next->last_busy = clock_steady();
	if (!outlook->holder || next->told_of_holder ||
	    clock_steady() - next->last_busy < clock_scaled(WAIT_NOTICE))
		return;
	next->told_of_holder = true;
	report("waiting for process %d, a swim-next that holds the hosts that have work",
	       outlook->holder);
}

static RoundEnd step(Next *next)
{
	bool stream = next->style == LEASE_STREAM;
	int64_t room = stream ? MIN(STREAM_STEP, STREAM_JOBS - next->out) : next->allowed;
	room = stream && room < WORTH_A_LEASE ? 0 : room;
	Outlook outlook;
	must(lease_jobs(next->state, next->style, MIN(room, next->allowed), &next->leased,
			&outlook));
	next->allowed -= outlook.leased;
	if (!note_jobs_out(next, outlook.leased, outlook.out))
		return SILENCE;
	RoundEnd ending = send_jobs(next);
	if (ending != GOING)
		return ending;
	if (outlook.leased && (!stream || !next->allowed))
		return ROUND_OVER;
	if (!outlook.remains)
		return FINISHED;
	if (outlook.more && outlook.out <= STREAM_JOBS - WORTH_A_LEASE)
		return GOING;
	name_holder(next, &outlook);
	if (!worth_waiting(next, &outlook))
		return stop_waiting(next, &outlook);
	/* Nothing announces a pipeline's death or a row in the seed table, so look each second. */
	Millis nap = outlook.next_due ? MIN(outlook.next_due - clock_now(), SECOND) : SECOND;
	return await(next, STDOUT_FILENO, 0, MIN(nap, next->patience)) ? READER_GONE : GOING;
}

static bool mark_is_at_work(Next *next)
{
	State *state = next->state;
	bool at_work = lock_tail_alive(state->lock, state->pipeline);
	for (size_t i = 0; i < next->downstream.pipes.n; i++) {
		next->mark_seen |= lock_mark_was_last(state->lock, next->downstream.pipes.at[i]);
		at_work |= lock_mark_alive(state->lock, next->downstream.pipes.at[i]);
	}
	next->mark_seen |= at_work;
	return at_work;
}

/* Ends the output, which makes every filter flush, and stays while our swim-mark is at work. */
static RoundEnd wait_for_jobs(Next *next, RoundEnd ending)
{
	Downstream *downstream = &next->downstream;
	/* The shell may not have started every stage yet. None ends before our output does. */
	while (next->out && !mark_is_at_work(next) && downstream_look(downstream) &&
	       !mark_is_at_work(next))
		await(next, -1, 0, MARK_POLL / 4);
	close(STDOUT_FILENO);
	for (;;) {
		if (next->out && !next->mark_seen)
			downstream_look(downstream);
		bool at_work = mark_is_at_work(next) ||
			       (!next->mark_seen && (downstream->has_sibling ||
						     clock_steady() - next->started <= MARK_GRACE));
		if (check_silence(next) == SILENCE)
			return SILENCE;
		if (!next->out || !at_work)
			return ending;
		await(next, -1, 0, MARK_POLL);
	}
}

/* Says what became of jobs that are still out. */
static JobsFate fate_of_jobs(const Next *next, RoundEnd ending)
{
	const char *why = "a stage dropped their records, or died";
	if (ending == SILENCE)
		why = "nothing came back within --lease, so a stage buffers or drops records, or "
		      "hangs; make it flush each line, or run in rounds";
	else if (ending == READER_GONE)
		why = "the next stage closed the pipe";
	else if (ending == STOPPED)
		return JOBS_CUT;
	else if (!next->mark_seen)
		return JOBS_UNSENT;
	if (next->out)
		report("%lld job%s did not come back, and will go out again: %s",
		       (long long)next->out, next->out == 1 ? "" : "s", why);
	else if (ending == READER_GONE)
		report("%s", why);
	return JOBS_SILENT;
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(
		NEXT, argc, argv, NULL, "Lease a round of due work, and print it as job records.");
	bool detach = opt_has(options, OPT_DETACH), piped = io_is_pipe(STDOUT_FILENO);
	if (detach && opt_has(options, OPT_FOLLOW))
		die_usage("--detach exits at once, so it cannot go with -f");
	bool follow = piped && opt_has(options, OPT_FOLLOW);
	Next next = {.options = options,
		     .style = follow                        ? LEASE_STREAM
			      : opt_has(options, OPT_LIMIT) ? LEASE_EXACT
							    : LEASE_ROUND,
		     .wake = stop_watch(),
		     .allowed = opt_has(options, OPT_LIMIT) ? opt_int(options, OPT_LIMIT)
				: follow                    ? INT64_MAX
							    : ROUND_JOBS,
		     .started = clock_steady(),
		     .last_busy = clock_steady(),
		     .patience = opt_int(options, OPT_LEASE)};
	stop_wake_on(LEASE_SIGNAL);
	stop_wake_on(SHARED_SIGNAL);
	shared_attach();
	must((next.state = tidy_open(options, STATE_WRITE)));
	next.state->lease = opt_has(options, OPT_LEASE) ? next.patience : 0;
	next.rows = rows_open(next.state, &(Options){0});

	RoundEnd ending = GOING;
	while (ending == GOING)
		ending = stop_asked() ? STOPPED : step(&next);

	if (detach && ending == ROUND_OVER) {
		must(lease_detach(next.state, opt_int(options, OPT_DETACH)));
	} else {
		if (piped && ending != SILENCE)
			ending = wait_for_jobs(&next, ending);
		if (ending == ROUND_OVER && stop_asked())
			ending = STOPPED;
		must(lease_end(next.state, fate_of_jobs(&next, ending)));
		/* Whoever runs this again wants to know at once whether an outage is over. */
		if (ending == NOTHING_DUE)
			must(tidy_restart(next.state, ROUND_ENDED));
	}
	must(rows_close(next.rows));
	state_close(next.state);
	buf_free(&next.leased.jobs);
	free(next.leased.unchanged.at);
	free(next.downstream.pipes.at);
	return ending == FINISHED || ending == ROUND_OVER ? EXIT_SUCCESS : EXIT_AGAIN;
}
