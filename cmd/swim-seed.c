/* swim-seed: adds URLs to a run, and sets its scope, depth and tries. */
#include "common/cli.h"
#include "common/seeding.h"
#include "frontier/pass.h"
#include "frontier/settings.h"

#include <unistd.h>

static bool changes_settings(const Options *options)
{
	for (size_t i = 0; i < options->given.n; i++) {
		OptionId id = options->given.at[i].id;
		if (id == OPT_FORGET || id == OPT_AGAIN || (option_table[id].traits & REMEMBERED))
			return true;
	}
	return false;
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(SEED, argc, argv, "[URL...]",
			  "Add URLs to a run: the arguments, or else the lines of stdin.");
	if (!settings_check(options))
		die_usage("%s", failure());
	/* A change of settings typed at a terminal does not wait for a list. */
	if (!options->operands.n && !(isatty(STDIN_FILENO) && changes_settings(options)))
		PUSH(options->operands, "-");

	State *state = state_open(options, STATE_CREATE);
	must(state && settings_store(state, options));
	bool begun = false;
	must(!opt_has(options, OPT_AGAIN) || pass_begin(state, options, &begun));
	SeedCounts counts = seed_operands(state, options);
	state_close(state);
	return counts.refused ? EXIT_FAILURE : EXIT_SUCCESS;
}
