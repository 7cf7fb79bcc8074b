#include "check/crawl_site.h"

#include "base/child.h"
#include "base/temporary.h"
#include "common/cli.h"

#include <sys/wait.h>
#include <unistd.h>

/* What can hold links. Of anything else, the status is enough. */
#define TYPES_WITH_LINKS                                                                           \
	"text/html,application/xhtml+xml,text/css,image/svg+xml,text/xml,application/xml,"         \
	"application/rss+xml,application/atom+xml,text/javascript,application/javascript"

static void add(Words *words, OptionId id, const char *value)
{
	words_add(words, "--%s%s%s", option_table[id].name, *value ? "=" : "", value);
}

/* A secret goes by the environment, which ps(1) does not show. */
static void pass_on(Words *words, const Options *given, OptionId id)
{
	Buf secrets = {0};
	EACH_OPTION (use, given, id) {
		if (option_table[id].traits & SECRET)
			buf_printf(&secrets, "%s%s", secrets.n ? "\n" : "", use->value);
		else
			add(words, id, use->value);
	}
	if (secrets.n)
		setenv(option_table[id].variable, buf_cstr(&secrets), 1);
	buf_free(&secrets);
}

/* All of a folder is read whatever the patterns say, so there they must fail at its prefix. */
static void add_exclusion(Words *words, const Site *site, const char *pattern)
{
	Buf text = {0};
	if (site->folder)
		buf_printf(&text, "\\A\\Q%.*s\\E(*COMMIT)(*FAIL)|",
			   FMT(url_text(&site->local.at->prefix)));
	buf_add(&text, str_of(pattern));
	add(words, OPT_EXCLUDE, buf_cstr(&text));
	buf_free(&text);
}

static void add_folder(Words *words, const Site *site)
{
	const LocalSite *local = site->local.at;
	Buf value = {0};
	buf_printf(&value, "%.*s=%s", FMT(url_text(&local->prefix)), local->folder);
	add(words, OPT_LOCAL, buf_cstr(&value));
	add(words, OPT_SCOPE, url_path(&local->prefix).n > 1 ? "prefix" : "host");
	add(words, OPT_MAX_SIZE, option_table[OPT_MAX_SIZE].most);
	words_add(words, "-");
	buf_free(&value);
}

static void add_options(Words *words, const Site *site, const Options *given, bool kept)
{
	static const OptionId flags[] = {OPT_TERSE, OPT_ASSETS, OPT_IGNORE_NOFOLLOW};
	for (size_t i = 0; i < COUNT(flags); i++)
		add(words, flags[i], "");
	add(words, OPT_TYPE, TYPES_WITH_LINKS);
	if (site->folder)
		add_folder(words, site);
	/* A folder has no rate, but swim-next would deal out the first jobs as if it had. */
	if (site->folder && !opt_has(given, OPT_CHECK_EXTERNAL))
		add(words, OPT_RATE, "0");
	/* Storing the files would take a third of the time, and they can be read again. */
	if (site->folder && !kept)
		add(words, OPT_BODIES, "none");
	if (kept) {
		add(words, OPT_CANONICALS, "");
		add(words, OPT_AGAIN, "");
		add(words, OPT_REFETCH, "");
		/* A site that has lost its pages is what the check is there to report. */
		add(words, OPT_MAX_LOSS, "100");
	}
	if (opt_has(given, OPT_SPARE_FOR))
		add(words, OPT_KEEP_EXTERNAL_FOR, opt_text(given, OPT_SPARE_FOR));
	for (OptionId id = 0; id < OPTION_COUNT; id++) {
		const Option *option = &option_table[id];
		if (!(option->programs & CHECK) || !(option->programs & SWIM))
			continue;
		/* Each check is what its own command line says, whatever the last one said. */
		if (kept && (option->traits & (REMEMBERED | NEEDED)))
			add(words, OPT_FORGET, option->name);
		if (id != OPT_EXCLUDE && !(id == OPT_SITEMAPS && site->folder))
			pass_on(words, given, id);
	}
}

int crawl_site(const Site *site, const Options *given, const Allowances *allowances, bool kept)
{
	Words words = {0};
	words_add_program(&words, "swim");
	add_options(&words, site, given, kept);
	for (size_t i = 0; i < allowances->exclusions.n; i++)
		add_exclusion(&words, site, allowances->exclusions.at[i].text);
	/* If --base is only a path, no server can be asked about what lies beside it. */
	if (site->folder && opt_has(given, OPT_PUBLISHED_AT) && opt_has(given, OPT_CHECK_EXTERNAL))
		add_exclusion(&words, site, "\\A\\Q" NO_BASE "/\\E");
	for (size_t i = 0; !site->folder && i < given->operands.n; i++)
		words_add(&words, "%s", given->operands.at[i]);

	int seeds = temporary_memory(buf_str(&site->seeds));
	must(seeds >= 0);
	Child child;
	int error = child_start(&child, &(Launch){.argv = words.at, .fds = &seeds, .fd_count = 1});
	if (error)
		die("cannot run %s: %s", words.at[0], strerror(error));
	int status = child_wait(&child);
	close(seeds);
	words_free(&words);
	if (WIFSIGNALED(status))
		die("swim was killed by signal %d", WTERMSIG(status));
	return WEXITSTATUS(status);
}
