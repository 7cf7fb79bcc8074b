/* swim-fetch: jobs or bare URLs in; for each, its page or the job handed back. */
#include "common/cli.h"
#include "common/fetch_stage.h"

int main(int argc, char **argv)
{
	const Options *options = cli_start(
		FETCH, argc, argv, "[URL...]",
		"Reads job records or URLs, fetches them politely, and prints a page for each.");
	return fetch_stage_run(options, NULL);
}
