/* swim-check: has swim crawl files, folders or a site, and prints each broken link with its line.
 */
#include "base/temporary.h"
#include "check/crawl_site.h"
#include "check/operands.h"
#include "check/verdict.h"
#include "common/cli.h"
#include "frontier/tidy.h"
#include "query/summary.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void clean_up_after(pid_t child, TemporaryFolder *folder, const sigset_t *signals)
{
	int status = 0;
	while (waitpid(child, &status, WNOHANG) == 0) {
		int number = sigwaitinfo(signals, NULL);
		if (number > 0 && number != SIGCHLD)
			kill(child, SIGKILL);
	}
	/* The stages die with their parent, but until then they might make files again. */
	while (wait(NULL) > 0)
		continue;
	temporary_folder_remove(folder);
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
		report("the check was cut short");
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_USAGE);
}

/*
 * Puts the database in a temporary folder, and goes on in a child process. The parent removes the
 * folder however the child ends, and exits as that did.
 */
static void use_scratch_database(Options *options)
{
	static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
	sigset_t signals, before;
	sigemptyset(&signals);
	for (size_t i = 0; i < COUNT(watched); i++)
		sigaddset(&signals, watched[i]);
	sigprocmask(SIG_BLOCK, &signals, &before);

	TemporaryFolder folder;
	must(temporary_folder_create(&folder, "swim-check"));
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid_t child = fork();
	if (child < 0) {
		rmdir(folder.path);
		die("cannot start a process: %s", strerror(errno));
	}
	if (child)
		clean_up_after(child, &folder, &signals);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, &before, NULL);
	Buf path = {0};
	buf_printf(&path, "%s/swim.db", folder.path);
	options_add(options, OPT_DB, buf_str(&path));
	buf_free(&path);
	free(folder.path);
}

static bool is_first_seed(const Row *row, const Site *site, Str operand)
{
	if (site->markdown)
		return str_starts(row->url, site_address(site));
	if (site->folder)
		return str_eq(row->rel, S(REL_FILE)) && str_eq(row->url, site_address(site));
	Url typed = {0};
	url_parse_typed(&typed, operand);
	bool same = str_eq(row->url, url_text(&typed)) && !row->rel.n;
	url_free(&typed);
	return same;
}

/* A pass starts from all the run's seeds, so those of another site would be requested too. */
static void refuse_other_site(State *state, const Site *site, const Options *options)
{
	Rows *rows = rows_open(state, &(Options){0});
	const Row *first = rows_next(rows);
	while (first && site->markdown && !first->seed) /* a file that is now only linked to */
		first = rows_next(rows);
	if (first && !is_first_seed(first, site, str_of(options->operands.at[0])))
		die_usage(
			"%s holds a crawl of another site, address or folder; use another -d or --run",
			state_path(options));
	must(rows_close(rows));
}

/* Looks at the database of -d. Returns whether its last pass was cut short. */
static bool look_at_last_check(const Site *site, const Options *options)
{
	State *state = tidy_open(options, STATE_PEEK);
	if (!state)
		return false;
	refuse_other_site(state, site, options);
	Counts counts;
	must(state_counts(state, &counts));
	state_close(state);
	return counts_left(&counts) > 0;
}

/* Returns whether there is a crawl to judge. If not, swim has said what went wrong. */
static bool crawl(const Site *site, const Options *options, const Allowances *allowances, bool kept)
{
	/* The rest of a pass that was cut short would not show what has changed since. */
	if (kept && look_at_last_check(site, options)) {
		crawl_site(site, options, allowances, kept);
		if (look_at_last_check(site, options))
			die("the last check in %s cannot be finished now, so no new one can begin",
			    state_path(options));
	}
	int status = crawl_site(site, options, allowances, kept);
	return status == EXIT_SUCCESS || status == EXIT_AGAIN;
}

int main(int argc, char **argv)
{
	Options *options = cli_start(
		CHECK, argc, argv, "FILE|FOLDER... | URL...",
		"Check the links, assets and anchors of Markdown, a built site or a live one.\n"
		"It keeps a database only if -d is given.");
	bool kept = opt_typed(options, OPT_DB);
	if (!kept && opt_has(options, OPT_SPARE_FOR))
		die_usage("--older-than needs -d, which keeps the last check");
	if (opt_has(options, OPT_EXTERNAL_ANCHORS))
		options_add(options, OPT_CHECK_EXTERNAL, S(""));
	Allowances allowances;
	if (!allowances_read(&allowances, options))
		die_usage("%s", failure());
	Operands operands = operands_read(options);
	signal(SIGCHLD, SIG_DFL);
	if (!kept)
		use_scratch_database(options);

	Verdict verdict = {options, &allowances, .unread = operands.unreadable};
	printer_start(&verdict.printer, options);
	Buf run = {0};
	size_t run_length = buf_set(&run, opt_str(options, OPT_RUN)).n;
	for (size_t i = 0; i < operands.sites.n; i++) {
		Site *site = operands.sites.at[i];
		if (i) { /* A run holds one site. */
			run.n = run_length;
			buf_printf(&run, "-%zu", i + 1);
			options_add(options, OPT_RUN, buf_str(&run));
		}
		if (site->folder)
			site_open(site, options);
		allowances.hidden[0] = site->markdown ? S(REPOSITORY_TOP) : S("");
		allowances.hidden[1] = site->hidden;
		if (!crawl(site, options, &allowances, kept))
			die("the crawl failed, so the check is not complete");
		verdict_add_site(&verdict, site);
		site_free(site);
	}
	buf_free(&run);
	free(operands.sites.at);
	allowances_free(&allowances);
	return verdict_finish(&verdict);
}
