#include "check/crawl_site.h"

#include "base/child.h"
#include "base/temporary.h"
#include "common/cli.h"

#include <sys/wait.h>
#include <unistd.h>

/* What can hold links. Of anything else, the status is enough. */
#define TYPES_WITH_LINKS                                                                           \
	"text/html,application/xhtml+xml,text/css,image/svg+xml,text/xml,application/xml,"         \
	"application/rss+xml,application/atom+xml,text/javascript,application/javascript,"         \
	"application/manifest+json"

/* A README may link to its project's pages on GitHub, as in ../../issues. They are no files. */
static const char project_pages[] =
	"\\A\\Q" PROJECT_PAGE "\\E(/?$|/(actions|archive|blame|branches|commits?|compare|"
	"discussions|fork|graphs|issues|labels|milestones?|network|projects|pulls?|raw|releases|"
	"security|stargazers|tags|tree|wiki)([/?]|$))";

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
			   FMT(site->markdown ? S(NO_HOST "/") : site_address(site)));
	buf_add(&text, str_of(pattern));
	add(words, OPT_EXCLUDE, buf_cstr(&text));
	buf_free(&text);
}

static void add_folder(Words *words, const Site *site)
{
	words_add(words, "--local=%.*s=%s", FMT(site_address(site)), site->folder);
	bool at_top = site->markdown || url_path(&site->local.at->prefix).n == 1;
	add(words, OPT_SCOPE, at_top ? "host" : "prefix");
	add(words, OPT_MAX_SIZE, option_table[OPT_MAX_SIZE].most);
	add(words, OPT_TYPE, "application/json"); /* a manifest may have any name */
	/* Other files than those named are fetched for their anchors, and lead no further. */
	if (!site->typed)
		add(words, OPT_DEPTH, "1");
	if (site->markdown) {
		words_add(words, "--local=" NO_HOST "/=%s",
			  site->folder); /* for links from the top */
		add(words, OPT_REPOSITORY, "");
		add(words, OPT_EXCLUDE, project_pages);
	}
	words_add(words, "-");
}

static void add_options(Words *words, const Site *site, const Options *given, bool kept)
{
	static const OptionId flags[] = {OPT_TERSE, OPT_ASSETS, OPT_CANONICALS,
					 OPT_IGNORE_NOFOLLOW};
	for (size_t i = 0; i < COUNT(flags); i++)
		add(words, flags[i], "");
	add(words, OPT_TYPE, TYPES_WITH_LINKS);
	if (site->folder)
		add_folder(words, site);
	else
		add(words, OPT_SKIP_ACTIONS, "");
	/* A folder has no rate, but swim-next would deal out the first jobs as if it had. */
	if (site->folder && !opt_has(given, OPT_CHECK_EXTERNAL))
		add(words, OPT_RATE, "0");
	/* Storing the files would take a third of the time, and they can be read again. */
	if (site->markdown && !kept)
		add(words, OPT_BODIES, "raw");
	else if (site->folder && !kept && !opt_has(given, OPT_EXTERNAL_ANCHORS))
		add(words, OPT_BODIES, "none");
	if (kept) {
		add(words, OPT_FORGET, option_table[OPT_DEPTH].name);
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
	/* No server can be asked about what lies beside a folder whose host is not known. */
	if (site->folder && str_starts(site_address(site), S(NO_HOST "/")) &&
	    opt_has(given, OPT_CHECK_EXTERNAL))
		add_exclusion(&words, site, "\\A\\Q" NO_HOST "/\\E");
	for (size_t i = 0; !site->folder && i < given->operands.n; i++)
		words_add(&words, "%s", given->operands.at[i]);

	Buf records = {0};
	if (site->folder)
		site_add_seeds(site, given, &records);
	int seeds = temporary_memory(buf_str(&records));
	buf_free(&records);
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
