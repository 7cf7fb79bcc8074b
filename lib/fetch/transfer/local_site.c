#include "fetch/transfer/local_site.h"

#include "base/error.h"
#include "url/normal.h"
#include "url/percent.h"
#include "url/scope.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The host, port and path, in the form that all spellings of them share. */
static Str key_of(const Url *url, Buf *key)
{
	scope_root(&(Scope){.reach = SCOPE_HOST}, url, key);
	key->n--; /* the path brings its own slash */
	url_key(key, url);
	key->n = MIN(str_find(buf_str(key), '?'), str_find(buf_str(key), '#'));
	return buf_str(key);
}

bool local_sites_add(LocalSites *sites, Str prefix, Str folder)
{
	LocalSite site = {0};
	Url typed = {0};
	Buf text = {0};
	bool ok = url_parse_typed(&typed, prefix) &&
		  (url_target(&typed).n == url_path(&typed).n || fail("the URL has a query"));
	if (ok) {
		buf_printf(&text, "%.*s%s", FMT(url_text(&typed)),
			   str_ends(url_text(&typed), S("/")) ? "" : "/");
		url_parse(&site.prefix, buf_str(&text), NULL, S(""));
		key_of(&site.prefix, &site.key);
		/* With the slash, realpath fails for anything but a folder. */
		buf_set(&text, folder);
		buf_add(&text, folder.n ? S("/") : S(""));
		site.folder = realpath(buf_cstr(&text), NULL);
		ok = site.folder ||
		     fail("cannot read the folder %.*s: %s", FMT(folder), strerror(errno));
		PUSH(*sites, site);
	}
	buf_free(&text);
	url_free(&typed);
	return ok;
}

void local_sites_free(LocalSites *sites)
{
	for (size_t i = 0; i < sites->n; i++) {
		url_free(&sites->at[i].prefix);
		buf_free(&sites->at[i].key);
		free(sites->at[i].folder);
	}
	free(sites->at);
}

static bool has_origin_of(const LocalSite *site, const Url *url)
{
	return str_eq(url_origin(&site->prefix), url_origin(url));
}

const LocalSite *local_site_of(const LocalSites *sites, const Url *url)
{
	if (!sites->n)
		return NULL;
	Buf key = {0};
	key_of(url, &key);
	buf_addc(&key, '/'); /* so that /docs is under /docs/ */
	const LocalSite *best = NULL;
	for (const LocalSite *site = sites->at; site < sites->at + sites->n; site++)
		if (str_starts(buf_str(&key), buf_str(&site->key)) &&
		    (!best || site->key.n > best->key.n ||
		     (site->key.n == best->key.n && has_origin_of(site, url))))
			best = site;
	buf_free(&key);
	return best;
}

/* The path of a file with its symbolic links followed, if that is in the folder. Free it. */
static char *path_within(const LocalSite *site, Str name)
{
	Buf path = {0};
	buf_printf(&path, "%s/%.*s", site->folder, FMT(name));
	char *real = realpath(buf_cstr(&path), NULL);
	size_t length = strcmp(site->folder, "/") ? strlen(site->folder) : 0;
	int cause = real ? ENOENT : errno;
	if (real && (strncmp(real, site->folder, length) != 0 || real[length] != '/')) {
		free(real);
		real = NULL;
	}
	buf_free(&path);
	errno = cause;
	return real;
}

static bool is_listed(const char *folder, Str name)
{
	DIR *listing = opendir(folder);
	bool listed = !listing;
	for (const struct dirent *entry; !listed && (entry = readdir(listing));)
		listed = str_eq(str_of(entry->d_name), name);
	if (listing)
		closedir(listing);
	return listed;
}

/*
 * Some disks, such as a Mac's or one of Windows, find a file whatever the case of its name. A
 * folder is searched for the exact name only if it also knows that name in the other case.
 */
static bool has_exact_case(const LocalSite *site, Str name)
{
	Buf folder = {0}, other = {0};
	buf_printf(&folder, "%s/", site->folder);
	bool exact = true;
	while (exact && name.n) {
		Str part = str_cut(&name, '/');
		buf_set(&other, buf_str(&folder));
		for (size_t i = 0; i < part.n; i++)
			buf_addc(&other, (char)(ascii_letter(part.p[i]) ? part.p[i] ^ ('a' - 'A')
									: part.p[i]));
		exact = str_ends(buf_str(&other), part) || access(buf_cstr(&other), F_OK) != 0 ||
			is_listed(buf_cstr(&folder), part);
		buf_printf(&folder, "%.*s/", FMT(part));
	}
	buf_free(&folder);
	buf_free(&other);
	return exact;
}

/* The status for the file that `name` and `ending` make. After 200, `name` has gained the ending.
 */
static int try_file(const LocalSite *site, Buf *name, Str ending)
{
	buf_add(name, ending);
	char *path = path_within(site, buf_str(name));
	struct stat file;
	int status = path && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
				     has_exact_case(site, buf_str(name))
			     ? 200
		     : !path && errno == EACCES ? 403
						: 404;
	free(path);
	name->n -= status == 200 ? 0 : ending.n;
	return status;
}

static int try_index(const LocalSite *site, Buf *name)
{
	int status = try_file(site, name, S("index.html"));
	return status == 404 ? try_file(site, name, S("index.htm")) : status;
}

static int find_file(const LocalSite *site, Str escaped, Buf *name)
{
	name->n = 0;
	percent_decode(name, escaped);
	/* No file's name holds a slash or a NUL. */
	if (str_contains(escaped, S("%2F")) || str_find(buf_str(name), '\0') < name->n)
		return 404;
	if (!name->n || str_ends(escaped, S("/")))
		return try_index(site, name);
	int status = try_file(site, name, S(""));
	if (status == 404)
		status = try_file(site, name, S(".html"));
	if (status != 404)
		return status;
	buf_addc(name, '/');
	status = try_index(site, name);
	return status == 200 ? 301 : status;
}

int local_site_find(const LocalSite *site, const Url *url, Buf *found)
{
	Buf key = {0};
	Str whole = key_of(url, &key);
	bool moved = !has_origin_of(site, url);
	int status = moved || whole.n < site->key.n
			     ? 301
			     : find_file(site, str_from(whole, site->key.n), found);
	buf_free(&key);
	if (status == 301) {
		buf_set(found, url_origin(&site->prefix));
		buf_add(found, url_path(url));
		buf_add(found, moved ? S("") : S("/"));
		buf_add(found, str_from(url_target(url), url_path(url).n));
	}
	return status;
}

int local_site_open(const LocalSite *site, Str name)
{
	char *path = path_within(site, name);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
	free(path);
	return fd;
}
