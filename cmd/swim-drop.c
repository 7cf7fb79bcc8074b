/* swim-drop: deletes a run, or the old versions of its pages. */
#include "common/cli.h"
#include "drop/delete.h"
#include "frontier/tidy.h"

int main(int argc, char **argv)
{
	Options *options =
		cli_start(DROP, argc, argv, "[RUN]",
			  "Delete a run, or old versions of its pages, and return the space.");
	if (options->operands.n > 1)
		die_usage("name one run");
	if (options->operands.n && !options_add(options, OPT_RUN, str_of(options->operands.at[0])))
		die_usage("%s", failure());
	bool by_age = opt_has(options, OPT_OLDER_THAN);
	bool versions =
		by_age || opt_has(options, OPT_OLD_VERSIONS) || opt_has(options, OPT_KEEP_ITEMS);
	/* An exported SWIM_RUN must not be all that it takes to delete a run. */
	if (!versions && !opt_typed(options, OPT_RUN))
		die_usage(
			"name the run to delete (the usual one is 'default'), or give --old-versions");

	State *state = tidy_open(options, STATE_WRITE);
	must(state);
	Dropped dropped = {0};
	if (versions) {
		Millis age = opt_int(options, OPT_OLDER_THAN);
		must(delete_versions(state, by_age ? &age : NULL, opt_has(options, OPT_KEEP_ITEMS),
				     &dropped));
		if (!opt_has(options, OPT_TERSE))
			report("%lld old response%s deleted", (long long)dropped.responses,
			       dropped.responses == 1 ? "" : "s");
	} else {
		must(delete_run(state, &dropped));
	}
	if (dropped.files && !opt_has(options, OPT_TERSE))
		report("%lld file%s of --large-files removed", (long long)dropped.files,
		       dropped.files == 1 ? "" : "s");
	state_close(state);
	return EXIT_SUCCESS;
}
