#include "check/site.h"

#include "common/cli.h"
#include "export/extension.h"
#include "http/media_type.h"
#include "link_check/link_map.h"
#include "record/record.h"
#include "url/percent.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 256 << 10 };

typedef struct {
	Site *site;
	Buf path, url;
	int64_t strays;
} Walk;

static void add_seed(Site *site, Str url, Str meta)
{
	record_begin(&site->seeds, RECORD_LINK);
	for (int field = F_ID; field <= F_META; field++)
		record_add(&site->seeds, field == F_URL ? url : field == F_META ? meta : S(""));
	record_end(&site->seeds, RECORD_LINK);
}

static void walk_folder(Walk *walk);

static void walk_entry(Walk *walk, const struct dirent *entry)
{
	Str name = str_of(entry->d_name), type = extension_type(name);
	buf_printf(&walk->path, "/%s", entry->d_name);
	size_t folder_end = walk->url.n;
	for (size_t i = 0; i < name.n; i++) {
		if (name.p[i] == '%' || percent_needed(name.p[i], IN_PATH))
			buf_add_hex(&walk->url, S("%"), name.p[i]);
		else
			buf_addc(&walk->url, name.p[i]);
	}
	struct stat file;
	int kind = entry->d_type;
	if (kind == DT_UNKNOWN && lstat(buf_cstr(&walk->path), &file) == 0)
		kind = IFTODT(file.st_mode);

	if (kind == DT_DIR) {
		buf_addc(&walk->url, '/');
		walk_folder(walk);
	} else if (kind == DT_LNK &&
		   !local_site_holds(walk->site->local.at, buf_cstr(&walk->path))) {
		walk->strays++;
	} else if ((kind == DT_REG || kind == DT_LNK) &&
		   (media_type_is_html(type) || str_eq(type, S("text/css")))) {
		walk->site->pages += media_type_is_html(type);
		add_seed(walk->site,
			 str_eq(name, S("index.html")) ? str_upto(buf_str(&walk->url), folder_end)
						       : buf_str(&walk->url),
			 S("rel=" REL_FILE));
	}
}

static int is_entry(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void walk_folder(Walk *walk)
{
	struct dirent **entries = NULL;
	int count = scandir(buf_cstr(&walk->path), &entries, is_entry, alphasort);
	if (count < 0) {
		report("cannot read %s: %s", walk->path.p, strerror(errno));
		walk->site->unreadable++;
	}
	size_t path_length = walk->path.n, url_length = walk->url.n;
	for (int i = 0; i < count; i++) {
		walk_entry(walk, entries[i]);
		walk->path.n = path_length;
		walk->url.n = url_length;
		free(entries[i]);
	}
	free(entries);
}

static void list_folder(Site *site, bool sitemaps)
{
	Walk walk = {.site = site};
	buf_add(&walk.path, str_of(site->folder));
	/* The top is a seed even if it has no page, since that puts all the folder in the scope. */
	add_seed(site, buf_set(&walk.url, url_text(&site->local.at->prefix)), S("rel=" REL_FILE));
	walk_folder(&walk);
	/* swim --sitemaps would look at the top of the host, which may lie outside the folder. */
	if (sitemaps) {
		buf_add(&walk.url, S("sitemap.xml"));
		add_seed(site, buf_str(&walk.url), S("rel=sitemap-guess"));
	}
	if (walk.strays)
		report("symbolic links that lead out of %s, or nowhere, count as missing: %lld",
		       site->folder, (long long)walk.strays);
	if (!site->pages)
		die("%s has no HTML file, so there is nothing to check", site->folder);
	buf_free(&walk.path);
	buf_free(&walk.url);
}

static bool is_url(const char *operand)
{
	return str_case_starts(str_of(operand), S("http://")) ||
	       str_case_starts(str_of(operand), S("https://"));
}

Site site_open(const Options *options)
{
	Site site = {0};
	if (!options->operands.n)
		die_usage("give a folder, or a site's URL");
	for (size_t i = 0; i < options->operands.n; i++)
		if (!is_url(options->operands.at[i]))
			site.folder = options->operands.at[i];
	const char *base = opt_text(options, OPT_PUBLISHED_AT);
	if (!site.folder && base)
		die_usage("--base is only for a folder");
	if (!site.folder)
		return site;
	if (options->operands.n > 1)
		die_usage("give one folder, or URLs that start with http:// or https://");
	if (opt_has(options, OPT_SCOPE))
		die_usage("--scope is only for a live site");

	Buf prefix = {0};
	buf_printf(&prefix, "%s%s", !base || *base == '/' ? NO_BASE : "", base ? base : "");
	if (str_find(buf_str(&prefix), '=') < prefix.n)
		die_usage("--base cannot hold a =");
	Url url = {0};
	if (!url_parse_typed(&url, buf_str(&prefix)))
		die_usage("--base: %s", failure());
	if (!local_sites_add(&site.local, buf_str(&prefix), str_of(site.folder)))
		die("%s; give a folder, or a URL that starts with http:// or https://", failure());
	url_free(&url);
	buf_free(&prefix);
	list_folder(&site, opt_has(options, OPT_SITEMAPS));
	return site;
}

void site_free(Site *site)
{
	local_sites_free(&site->local);
	buf_free(&site->seeds);
}

/* Gives the name, within the folder, of the file that has this URL. */
static bool find_file(const Site *site, Str page, Buf *name)
{
	Url url = {0};
	bool found = site->folder && url_parse(&url, page, NULL, S("")) &&
		     local_site_of(&site->local, &url) &&
		     local_site_find(site->local.at, &url, name) == 200;
	url_free(&url);
	return found;
}

Str site_file(const Site *site, Str page, Buf *out)
{
	Buf name = {0};
	buf_set(out, page);
	if (find_file(site, page, &name)) {
		Str folder = buf_set(out, str_of(site->folder));
		buf_add(out, str_ends(folder, S("/")) ? S("") : S("/"));
		buf_add(out, buf_str(&name));
	}
	buf_free(&name);
	return buf_str(out);
}

bool site_read(const void *context, Str page, Buf *body)
{
	const Site *site = context;
	int fd = find_file(site, page, body) ? local_site_open(site->local.at, buf_str(body)) : -1;
	ssize_t count = -1;
	body->n = 0;
	while (fd >= 0 && (count = read(fd, buf_room(body, READ_SIZE), READ_SIZE)) > 0)
		body->n += (size_t)count;
	if (fd >= 0)
		close(fd);
	return count == 0;
}
