#include "fetch/transfer/cookies.h"

#include "base/error.h"
#include "base/io.h"
#include "http/headers.h"
#include "url/address.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAVE_INTERVAL MICROS(SECOND)
#define LATEST_EXPIRY ((int64_t)1 << 50)
enum { LINE_LIMIT = 64 << 10 };
/* libcurl drops in silence what passes these. The first is also the limit of browsers. */
enum { LARGEST_COOKIE = 4096, LARGEST_HEADER = 8190, MOST_SENT = 150 };
enum { DOMAIN, SUBDOMAINS, COOKIE_PATH, SECURE, EXPIRY, NAME, VALUE, COOKIE_FIELDS };

/*
 * Appends an expiry as libcurl reads it, where 0 marks a session cookie. Browser extensions mark
 * one with nothing, -1 or a word, and may write a fraction of a second.
 */
static bool add_expiry(Buf *out, Str text)
{
	double seconds = 0;
	bool session = !text.n || str_eq(text, S("-1")) || str_case_eq(text, S("session"));
	if (!session && !str_to_number(text, &seconds))
		return false;
	buf_add_int(out, (int64_t)MIN(seconds, (double)LATEST_EXPIRY));
	return true;
}

/* The last two labels, which all that may share a cookie have in common. */
static Str site_of(Str host)
{
	size_t start = host.n;
	for (int dots = 0; start && (dots += host.p[start - 1] == '.') < 2;)
		start--;
	return str_from(host, start);
}

static Str domain_of(const Str *field)
{
	Str domain = field[DOMAIN];
	domain = str_from(domain, str_starts(domain, S("#HttpOnly_")) ? strlen("#HttpOnly_") : 0);
	return str_from(domain, str_starts(domain, S(".")));
}

/* Cookies that weigh less than LARGEST_HEADER are within both limits on a request. */
static void add_weight(Cookies *cookies, Str host, size_t size)
{
	size_t *weight = map_get(&cookies->weights, site_of(host));
	if (!weight)
		map_put(&cookies->weights, site_of(host), weight = mem_new(sizeof *weight));
	*weight += size + LARGEST_HEADER / MOST_SENT + 1;
}

/* libcurl would skip a line that it cannot read, and the crawl would go on logged out. */
bool cookies_add(Cookies *cookies, Str line)
{
	line = str_trim(line);
	if (!line.n || (line.p[0] == '#' && !str_starts(line, S("#HttpOnly_"))))
		return true;
	Str field[COOKIE_FIELDS] = {0};
	size_t count = 0;
	while (line.n && count < COOKIE_FIELDS)
		field[count++] = str_cut(&line, '\t');
	/* Either the expiry or the last field, the value, may be missing. */
	if (line.n || count < COOKIE_FIELDS - 1)
		return fail("not a Netscape cookie, which is seven fields with tabs between them");
	Buf cookie = {0};
	for (size_t i = 0; i < EXPIRY; i++)
		buf_printf(&cookie, "%.*s\t", FMT(field[i]));
	bool dated = add_expiry(&cookie, field[EXPIRY]), ok = dated || count < COOKIE_FIELDS;
	const Str *pair = field + EXPIRY + dated;
	buf_printf(&cookie, "%s\t%.*s\t%.*s", dated ? "" : "0", FMT(pair[0]), FMT(pair[1]));
	size_t size = pair[0].n + pair[1].n;
	if (ok && size <= LARGEST_COOKIE)
		curl_easy_setopt(cookies->store, CURLOPT_COOKIELIST, buf_cstr(&cookie));
	add_weight(cookies, domain_of(field), size);
	buf_free(&cookie);
	if (size > LARGEST_COOKIE)
		return fail("a cookie has %zu bytes, and may have %d", size, LARGEST_COOKIE);
	return ok || fail("the cookie's expiry, its fifth field, is not a number of seconds");
}

static bool load(Cookies *cookies, const char *path, bool may_be_new)
{
	LineReader reader = {.fd = open(path, O_RDONLY | O_CLOEXEC), .limit = LINE_LIMIT};
	if (reader.fd < 0)
		return (errno == ENOENT && may_be_new) ||
		       fail("cannot read the cookies in %s: %s", path, strerror(errno));
	bool ok = true;
	while (ok && !reader.at_end) {
		ok = lines_fill(&reader) || fail("%s: %s", path, failure());
		for (Str line; ok && lines_next(&reader, &line);)
			ok = cookies_add(cookies, line) ||
			     fail("%s: line %ld: %s", path, reader.number, failure());
	}
	close(reader.fd);
	buf_free(&reader.buf);
	return ok;
}

/* Writes a file beside the jar. It then takes the jar's place, unless this is a dry run. */
static bool write_jar(const char *jar, Str text, bool dry_run)
{
	Buf path = {0};
	buf_printf(&path, "%s.XXXXXX", jar);
	int fd = mkstemp(buf_cstr(&path));
	bool ok = fd >= 0 && io_write(fd, text);
	ok = fd >= 0 && close(fd) == 0 && ok && (dry_run || rename(path.p, jar) == 0);
	if (!ok)
		failure_set("cannot save the cookies in %s: %s", jar, strerror(errno));
	if (fd >= 0 && (!ok || dry_run))
		unlink(path.p);
	buf_free(&path);
	return ok;
}

static bool choose_jar(Cookies *cookies, const char *path)
{
	struct stat file;
	bool exists = stat(path, &file) == 0;
	if (exists && strcmp(path, "/dev/null") == 0)
		return true;
	if (strcmp(path, "-") == 0 || (exists && !S_ISREG(file.st_mode)))
		return fail("--cookie-jar takes a plain file, which %s is not", path);
	/* Saving must replace what a symbolic link names, not the link. */
	char *real = realpath(path, NULL);
	cookies->jar = real ? real : str_dup(str_of(path));
	return write_jar(cookies->jar, S(""), true);
}

static double modified(const char *path)
{
	struct stat file;
	return stat(path, &file) == 0
		       ? (double)file.st_mtim.tv_sec + (double)file.st_mtim.tv_nsec / 1e9
		       : 0;
}

bool cookies_turn_on(Cookies *cookies, CURLSH *share)
{
	if (cookies->store)
		return true;
	curl_share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
	if (!(cookies->store = curl_easy_init()))
		return fail("cannot start libcurl");
	curl_easy_setopt(cookies->store, CURLOPT_SHARE, share);
	return true;
}

bool cookies_init(Cookies *cookies, const Options *options, CURLSH *share)
{
	const char *given = opt_text(options, OPT_COOKIE);
	const char *jar = opt_text(options, OPT_COOKIE_JAR);
	if (!given && !jar)
		return true;
	if (!cookies_turn_on(cookies, share) || (jar && !choose_jar(cookies, jar)))
		return false;
	const char *file = given && !strchr(given, '=') ? given : NULL;
	if (!file || !jar || strcmp(file, jar) == 0)
		return (!jar && !file) || load(cookies, jar ? jar : file, jar != NULL);
	/* The newer wins: the jar in a later round, the other file after a fresh login. */
	if (modified(file) > modified(jar))
		return load(cookies, jar, true) && load(cookies, file, false);
	return load(cookies, file, false) && load(cookies, jar, true);
}

void cookies_free(Cookies *cookies)
{
	curl_easy_cleanup(cookies->store);
	free(cookies->jar);
	map_free(&cookies->set, NULL);
	map_free(&cookies->weights, free);
}

void cookies_list(const Cookies *cookies, Buf *out)
{
	struct curl_slist *all = NULL;
	curl_easy_getinfo(cookies->store, CURLINFO_COOKIELIST, &all);
	for (const struct curl_slist *cookie = all; cookie; cookie = cookie->next)
		buf_printf(out, "%s\n", cookie->data);
	curl_slist_free_all(all);
}

static Str name_of(Str pair)
{
	return str_trim(str_cut(&pair, '='));
}

static Str set_key(const Url *url, Str name, Buf *key)
{
	key->n = 0;
	buf_printf(key, "%.*s %.*s", FMT(url_host(url)), FMT(name));
	return buf_str(key);
}

void cookies_note_set(Cookies *cookies, const Url *url, Str headers, Str given)
{
	Buf key = {0};
	for (Str value; headers_next(&headers, S("Set-Cookie"), &value);) {
		add_weight(cookies, url_host(url), str_find(value, ';'));
		for (Str rest = given; rest.n;)
			if (str_eq(name_of(str_cut(&rest, ';')), name_of(value)))
				map_put(&cookies->set, set_key(url, name_of(value), &key), cookies);
	}
	buf_free(&key);
}

/* RFC 6265, 5.1.3 */
static bool domain_matches(const Str *field, Str host)
{
	Str domain = domain_of(field);
	return str_case_eq(host, domain) ||
	       (str_eq(field[SUBDOMAINS], S("TRUE")) && str_ends(host, domain) &&
		host.p[host.n - domain.n - 1] == '.');
}

/* RFC 6265, 5.1.4 */
static bool path_matches(Str own, Str path)
{
	return str_starts(path, own) &&
	       (path.n == own.n || str_ends(own, S("/")) || path.p[own.n] == '/');
}

/* Takes the next of the stored lines whose cookie has not expired. */
static bool next_cookie(Str *stored, Str field[COOKIE_FIELDS])
{
	while (stored->n) {
		Str line = str_cut(stored, '\n');
		for (size_t i = 0; i < COOKIE_FIELDS; i++)
			field[i] = str_cut(&line, '\t');
		int64_t expiry = 0;
		str_to_int(field[EXPIRY], &expiry);
		if (!expiry || expiry >= clock_now() / SECOND)
			return true;
	}
	return false;
}

static bool is_sent(const Str *field, const Url *url)
{
	return domain_matches(field, url_host(url)) &&
	       path_matches(field[COOKIE_PATH], url_path(url)) &&
	       (url->https || !str_eq(field[SECURE], S("TRUE")) || host_is_loopback(url_host(url)));
}

bool cookies_fit(Cookies *cookies, const Url *url, size_t headers_size)
{
	size_t *weight = map_get(&cookies->weights, site_of(url_host(url))), size = 0, count = 0;
	if (!weight || *weight + headers_size < LARGEST_HEADER)
		return true;
	Buf stored = {0};
	cookies_list(cookies, &stored);
	*weight = 0;
	Str field[COOKIE_FIELDS];
	for (Str rest = buf_str(&stored); next_cookie(&rest, field);) {
		size_t own = field[NAME].n + field[VALUE].n + S("=; ").n;
		if (str_case_eq(site_of(domain_of(field)), site_of(url_host(url))))
			add_weight(cookies, url_host(url), own);
		size += is_sent(field, url) ? own : 0;
		count += is_sent(field, url);
	}
	buf_free(&stored);
	return !count || (size + headers_size < LARGEST_HEADER && count <= MOST_SENT) ||
	       fail("its %zu cookies have %zu bytes; libcurl sends at most %d, in %d bytes of headers. Remove some, or send them with -H 'Cookie: ...'",
		    count, size, MOST_SENT, LARGEST_HEADER);
}

/* A cookie that the host has set, and that is stored for no path of it, has been removed. */
static bool is_replaced(Str stored, const Url *url, Str name, bool was_set)
{
	bool is_stored = false;
	for (Str field[COOKIE_FIELDS]; next_cookie(&stored, field);) {
		if (!str_eq(field[NAME], name) || !domain_matches(field, url_host(url)))
			continue;
		if (is_sent(field, url))
			return true;
		is_stored = true;
	}
	return was_set && !is_stored;
}

void cookies_add_given(const Cookies *cookies, const Url *url, Str given, Buf *header)
{
	Buf stored = {0}, key = {0};
	cookies_list(cookies, &stored);
	while (given.n) {
		Str pair = str_trim(str_cut(&given, ';')), name = name_of(pair);
		bool was_set = map_get(&cookies->set, set_key(url, name, &key));
		if (pair.n && !is_replaced(buf_str(&stored), url, name, was_set))
			buf_printf(header, "%s%.*s", header->n ? "; " : "", FMT(pair));
	}
	buf_free(&stored);
	buf_free(&key);
}

bool cookies_save(Cookies *cookies)
{
	Buf text = {0};
	buf_add(&text, S("# Netscape HTTP Cookie File\n"));
	cookies_list(cookies, &text);
	bool ok = write_jar(cookies->jar, buf_str(&text), false);
	buf_free(&text);
	cookies->changed = false;
	cookies->next_save = clock_steady_micros() + SAVE_INTERVAL;
	return ok;
}
