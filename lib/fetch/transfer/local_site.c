#include "fetch/transfer/local_site.h"

#include "base/error.h"
#include "export/extension.h"
#include "http/media_type.h"
#include "http/status.h"
#include "url/normal.h"
#include "url/percent.h"
#include "url/scope.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 256 << 10 };

/* The host, port and path, in the form that all spellings of them share. */
static Str key_of(const Url *url, Buf *key)
{
	scope_root(&(Scope){.reach = SCOPE_HOST}, url, key);
	key->n--; /* the path brings its own slash */
	url_key(key, url);
	key->n = MIN(str_find(buf_str(key), '?'), str_find(buf_str(key), '#'));
	return buf_str(key);
}

static bool read_rules(LocalSite *site)
{
	Buf text = {0};
	bool ok = true;
	if (!site->repository && local_site_has(site, S(RULES_FILE), &text) &&
	    str_eq(buf_str(&text), S(RULES_FILE))) {
		ok = local_site_read(site, S(RULES_FILE), &text) ? url_list_is_text(buf_str(&text))
								 : fail("%s", strerror(errno));
		host_rules_read(&site->rules, buf_str(&text), &site->prefix);
	}
	buf_free(&text);
	return ok || fail("cannot read %s/" RULES_FILE ": %s", site->folder, failure());
}

bool local_sites_add(LocalSites *sites, Str prefix, Str folder, const Options *options)
{
	LocalSite site = {.exact = opt_has(options, OPT_EXACT),
			  .repository = opt_has(options, OPT_REPOSITORY)};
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
		ok = site.folder ? read_rules(&site)
				 : fail("cannot read the folder %.*s: %s", FMT(folder),
					strerror(errno));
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
		host_rules_free(&sites->at[i].rules);
	}
	free(sites->at);
}

static bool has_origin_of(const LocalSite *site, const Url *url)
{
	return str_eq(url_origin(&site->prefix), url_origin(url));
}

bool local_sites_share_origin(const LocalSites *sites, const Url *url)
{
	for (size_t i = 0; i < sites->n; i++)
		if (has_origin_of(&sites->at[i], url))
			return true;
	return false;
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

bool folder_holds(const char *folder, const char *path)
{
	char *real = realpath(path, NULL);
	size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
	bool inside = real && strncmp(real, folder, length) == 0 && strchr("/", real[length]);
	free(real);
	return inside;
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
static bool has_exact_case(Buf *folder, Str name)
{
	size_t length = folder->n;
	for (size_t i = 0; i < name.n; i++)
		buf_addc(folder,
			 (char)(ascii_letter(name.p[i]) ? name.p[i] ^ ('a' - 'A') : name.p[i]));
	bool has_twin = !str_ends(buf_str(folder), name) && access(buf_cstr(folder), F_OK) == 0;
	folder->n = length;
	return !has_twin || is_listed(buf_cstr(folder), name);
}

/* Goes down the name a part at a time, so that no part can lead out of the folder. */
static int status_of_file(const LocalSite *site, Str name, Buf *path)
{
	struct stat file = {.st_mode = S_IFDIR};
	bool may_be_folder = site->repository && (!name.n || str_ends(name, S("/")));
	buf_set(path, str_of(site->folder));
	while (name.n) {
		Str part = str_cut(&name, '/');
		buf_addc(path, '/');
		if (str_eq(part, S("..")) || !has_exact_case(path, part))
			return 404;
		buf_add(path, part);
		if (lstat(buf_cstr(path), &file) != 0)
			return errno == EACCES ? 403 : 404;
		if (S_ISLNK(file.st_mode) &&
		    (!folder_holds(site->folder, path->p) || stat(path->p, &file) != 0))
			return 404;
	}
	return (may_be_folder ? S_ISDIR(file.st_mode) : S_ISREG(file.st_mode)) ? 200 : 404;
}

/* The status for the file that `name` and `ending` make. After 200, `name` has gained the ending.
 */
static int try_file(const LocalSite *site, Buf *name, Str ending)
{
	Buf path = {0};
	buf_add(name, ending);
	int status = status_of_file(site, buf_str(name), &path);
	name->n -= status == 200 ? 0 : ending.n;
	buf_free(&path);
	return status;
}

static int try_index(const LocalSite *site, Buf *name)
{
	int status = try_file(site, name, S("index.html"));
	return status == 404 ? try_file(site, name, S("index.htm")) : status;
}

/* GitHub shows a folder with its README, so the folder redirects to that. */
static int find_in_repository(const LocalSite *site, Buf *name)
{
	if (name->n && !str_ends(buf_str(name), S("/"))) {
		int status = try_file(site, name, S(""));
		if (status != 404)
			return status;
		buf_addc(name, '/');
	}
	for (Str names = S("README.md readme.md Readme.md README.markdown"); names.n;)
		if (try_file(site, name, str_cut(&names, ' ')) == 200)
			return 302;
	return try_file(site, name, S(""));
}

/* After 301 or 302 too, `name` is the file that will be served. */
static int find_file(const LocalSite *site, Str escaped, Buf *name)
{
	name->n = 0;
	percent_decode(name, escaped);
	/* No file's name holds a slash or a NUL. */
	if (str_contains(escaped, S("%2F")) || str_find(buf_str(name), '\0') < name->n)
		return 404;
	if (site->repository)
		return find_in_repository(site, name);
	if (!name->n || str_ends(escaped, S("/")))
		return try_index(site, name);
	int status = try_file(site, name, S(""));
	if (status == 404 && !site->exact)
		status = try_file(site, name, S(".html"));
	if (status != 404)
		return status;
	buf_addc(name, '/');
	status = try_index(site, name);
	return status == 200 ? 301 : status;
}

bool local_site_has(const LocalSite *site, Str path, Buf *name)
{
	return find_file(site, path, name) < 400;
}

/* As find_file, for a URL. One that is not under the prefix is a 404. */
static int find_url(const LocalSite *site, const Url *url, Buf *name)
{
	Buf key = {0};
	Str whole = key_of(url, &key), top = buf_str(&site->key);
	int status = str_starts(whole, top) ? find_file(site, str_from(whole, top.n), name)
		     : str_eq(whole, str_upto(top, top.n - 1)) ? 301
							       : 404;
	buf_free(&key);
	return status;
}

/* Whether a browser would refuse a page that is served under this name. */
static bool is_name_of_asset(Str name)
{
	Str type = extension_type(name);
	return str_listed(S("text/css text/javascript"), ' ', type) ||
	       str_listed(S("image font audio video"), ' ', str_cut(&type, '/'));
}

/*
 * Serves the file that `found` leads to in place of the URL's own. Under a splat, one page would
 * stand at endless addresses, to which its own relative links lead, so that is a redirect.
 */
static int rewrite(const LocalSite *site, const HostRule *rule, const Url *url, Buf *found)
{
	Url to = {0};
	int status = 404;
	if (url_parse(&to, buf_str(found), url, S("")))
		status = has_origin_of(site, &to) ? find_url(site, &to, found) : 302;
	bool endless = host_rule_catches_all(rule) && !str_eq(url_path(&to), url_path(url));
	if (endless && status == 200 && is_name_of_asset(url_path(url)) &&
	    media_type_is_html(extension_type(buf_str(found))))
		status = 404;
	if (status == 302 || (status < 400 && endless)) {
		buf_set(found, url_text(&to));
		status = 302;
	}
	url_free(&to);
	return status == 301 ? 200 : status;
}

int local_site_find(const LocalSite *site, const Url *url, Buf *found)
{
	bool moved = !has_origin_of(site, url);
	int status = moved ? 301 : find_url(site, url, found);
	Buf to = {0};
	const HostRule *rule =
		moved || !site->rules.all.n ? NULL : host_rules_match(&site->rules, url, &to);
	if (rule && (rule->forced || status == 404)) {
		buf_set(found, buf_str(&to));
		status = status_ok(rule->status) ? rewrite(site, rule, url, found) : rule->status;
	} else if (status == 301 || status == 302) {
		const char *slash = memrchr(buf_str(found).p, '/', found->n);
		buf_set(&to, url_origin(&site->prefix));
		buf_add(&to, url_path(url));
		if (!moved && !str_ends(url_path(url), S("/")))
			buf_addc(&to, '/');
		if (status == 302)
			buf_add(&to, str_from(buf_str(found),
					      slash ? (size_t)(slash + 1 - found->p) : 0));
		buf_add(&to, str_from(url_target(url), url_path(url).n));
		buf_set(found, buf_str(&to));
	}
	buf_free(&to);
	return status;
}

int local_site_open(const LocalSite *site, Str name)
{
	Buf path = {0};
	buf_printf(&path, "%s/%.*s", site->folder, FMT(name));
	int fd = open(buf_cstr(&path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	buf_free(&path);
	return fd;
}

bool local_site_read(const LocalSite *site, Str name, Buf *out)
{
	int fd = local_site_open(site, name);
	ssize_t count = -1;
	out->n = 0;
	while (fd >= 0 && (count = read(fd, buf_room(out, READ_SIZE), READ_SIZE)) > 0)
		out->n += (size_t)count;
	if (fd >= 0)
		close(fd);
	return count == 0;
}
