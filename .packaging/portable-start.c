/*
 * Each program of `make portable` loads this library first. It makes up for being started through
 * a bundled loader, and leaves nothing in the environment that a user's command would inherit.
 */
#include <errno.h>
#include <iconv.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

/* glibc reads GCONV_PATH once, when the first converter is asked for. */
static void use_converters_in(const char *folder)
{
	const char *before = getenv("GCONV_PATH");
	char *kept = before ? strdup(before) : NULL;
	setenv("GCONV_PATH", folder, 1);
	iconv_close(iconv_open("UTF-8", "ASCII"));
	if (kept)
		setenv("GCONV_PATH", kept, 1);
	else
		unsetenv("GCONV_PATH");
	free(kept);
}

__attribute__((constructor)) static void start(void)
{
	prctl(PR_SET_NAME, program_invocation_short_name); /* or ps(1) would show the loader's */
	char *loader = realpath("/proc/self/exe", NULL), *folder;
	if (loader && asprintf(&folder, "%s/../lib/gconv", dirname(loader)) > 0) {
		use_converters_in(folder);
		free(folder);
	}
	free(loader);
}
