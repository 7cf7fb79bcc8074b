#include "fetch/transfer/client.h"

#include "base/error.h"
#include "http/decoder.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "record/record.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, IDLE_CONNECTIONS = 1024 };
/* A transfer may hold a socket for each address family, or a resolver's pair, and a file. */
enum { FILES_PER_TRANSFER = 3, OWN_FILES = 16 };

static bool is_address(Str text)
{
	if (str_starts(text, S("[")) && str_ends(text, S("]")))
		text = (Str){text.p + 1, text.n - 2};
	struct in6_addr address;
	char *copy = str_dup(text);
	bool valid = inet_pton(strchr(copy, ':') ? AF_INET6 : AF_INET, copy, &address) == 1;
	free(copy);
	return valid;
}

static bool add_resolve(Client *client, const char *rule)
{
	Str rest = str_of(rule);
	int64_t port;
	bool ok = str_cut(&rest, ':').n && str_to_int(str_cut(&rest, ':'), &port) && port > 0 &&
		  port <= UINT16_MAX && rest.n;
	while (ok && rest.n)
		ok = is_address(str_cut(&rest, ','));
	client->resolve = curl_slist_append(client->resolve, rule);
	return ok || fail("--resolve takes HOST:PORT:ADDRESS, not '%s'", rule);
}

static bool add_local(Client *client, Str value)
{
	Str folder = value, prefix = str_cut(&folder, '=');
	if (!prefix.n || !folder.n)
		return fail("--local takes PREFIX=DIR, such as https://example.org/=public");
	if (!local_sites_add(&client->local, prefix, folder, client->options))
		return fail("--local: %s", failure());
	const LocalSite *site = &client->local.at[client->local.n - 1];
	for (size_t i = 0; i < site->rules.all.n; i++)
		if (site->rules.all.at[i].fault)
			report("%s/" RULES_FILE ":%ld: %s, so the rule is ignored", site->folder,
			       site->rules.all.at[i].line, site->rules.all.at[i].fault);
	return true;
}

static bool check_proxy(const char *proxy)
{
	CURLU *url = curl_url();
	char *scheme = NULL;
	bool ok = !curl_url_set(url, CURLUPART_URL, proxy,
				CURLU_NON_SUPPORT_SCHEME | CURLU_DEFAULT_SCHEME) &&
		  !curl_url_get(url, CURLUPART_SCHEME, &scheme, 0) &&
		  str_listed(S("http https socks4 socks4a socks5 socks5h"), ' ', str_of(scheme));
	curl_free(scheme);
	curl_url_cleanup(url);
	return ok || fail("--proxy takes an http, https or socks URL, such as http://HOST:PORT");
}

static bool check_referer(Str referer)
{
	return header_is_value(referer) && (!referer.n || str_eq(referer, S("auto")) ||
					    url_scheme_of(referer).n)
		       ? true
		       : fail("--referer takes a URL, or auto");
}

static bool check_options(Client *client, const Options *options)
{
	if (!header_is_value(str_of(client->user_agent)))
		return fail("--user-agent takes one line of text");
	if (opt_has(options, OPT_PROXY_USER) && !strchr(opt_text(options, OPT_PROXY_USER), ':'))
		return fail("--proxy-user takes USER:PASSWORD");
	client->max_size = (size_t)opt_int(options, OPT_MAX_SIZE);

	bool ok = check_referer(opt_str(options, OPT_REFERER));
	ok = ok && media_types_check(options, OPT_TYPE);
	EACH_OPTION (use, options, OPT_RESOLVE)
		ok = ok && add_resolve(client, use->value);
	EACH_OPTION (use, options, OPT_LOCAL)
		ok = ok && add_local(client, str_of(use->value));
	EACH_OPTION (use, options, OPT_PROXY)
		ok = ok && check_proxy(use->value);
	return ok;
}

/* Raises the limit on open files as far as it goes, and returns how many transfers may have. */
static int64_t claim_files(void)
{
	struct rlimit limit = {0};
	getrlimit(RLIMIT_NOFILE, &limit);
	if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
		limit.rlim_cur = limit.rlim_max;
	return (int64_t)MIN(limit.rlim_cur, INT32_MAX) - OWN_FILES;
}

static bool open_large_files(Client *client)
{
	const char *folder = opt_text(client->options, OPT_LARGE_FILES);
	if (!folder)
		return true;
	client->bodies.max_file_size = opt_int(client->options, OPT_MAX_FILE_SIZE);
	Buf inside = {0};
	buf_printf(&inside, "%s/.", folder);
	bool ok = (*folder || fail("--large-files takes a folder")) &&
		  io_make_parents(buf_cstr(&inside));
	if (ok && (eaccess(inside.p, W_OK | X_OK) != 0 ||
		   !(client->large_files = realpath(folder, NULL))))
		ok = fail("cannot write in --large-files %s: %s", folder, strerror(errno));
	buf_free(&inside);
	return ok;
}

static long limit_of(const Options *options, OptionId id)
{
	return (long)MIN(opt_int(options, id), INT32_MAX - SECOND);
}

bool client_open(Client *client, const Options *options)
{
	client->options = options;
	client->credentials.jar = &client->cookies;
	client->user_agent = opt_text(options, OPT_USER_AGENT);
	client->max_time = limit_of(options, OPT_MAX_TIME);
	client->public_only = opt_has(options, OPT_PUBLIC_ONLY);
	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK ||
	    !(client->share = curl_share_init()))
		return fail("cannot start libcurl");
	curl_share_setopt(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);

	/* For each transfer, there is also room for an idle connection. */
	client->capacity = MAX(claim_files() / (FILES_PER_TRANSFER + 1), 1);
	client->kept_connections =
		MIN(MAX(IDLE_CONNECTIONS, opt_int(options, OPT_JOBS)), client->capacity);
	return check_options(client, options) &&
	       certificates_init(&client->certificates, options) &&
	       credentials_init(&client->credentials, options) &&
	       cookies_init(&client->cookies, options, client->share) && open_large_files(client) &&
	       loop_open(&client->loop, (long)client->kept_connections);
}

void client_close(Client *client)
{
	loop_close(&client->loop);
	cookies_free(&client->cookies);
	credentials_free(&client->credentials);
	map_free(&client->quirks, free);
	free(client->large_files);
	local_sites_free(&client->local);
	curl_share_cleanup(client->share);
	curl_slist_free_all(client->resolve);
	curl_global_cleanup();
}

unsigned client_quirks(const Client *client, const Url *url)
{
	const unsigned *quirks = map_get(&client->quirks, url_origin(url));
	return quirks ? *quirks : 0;
}

void client_add_quirk(Client *client, const Url *url, Quirk quirk)
{
	unsigned *quirks = map_get(&client->quirks, url_origin(url));
	if (!quirks)
		map_put(&client->quirks, url_origin(url), quirks = mem_new(sizeof *quirks));
	*quirks |= quirk;
}

static void set_times(CURL *easy, const Options *options)
{
	long stall = limit_of(options, OPT_SPEED_TIME);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, limit_of(options, OPT_CONNECT_TIMEOUT));
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)((stall + SECOND - 1) / SECOND));
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, limit_of(options, OPT_SPEED_LIMIT));
}

static void set_route(CURL *easy, const Client *client)
{
	const Options *options = client->options;
	curl_easy_setopt(easy, CURLOPT_RESOLVE, client->resolve);
	curl_easy_setopt(easy, CURLOPT_PROXY, opt_text(options, OPT_PROXY));
	curl_easy_setopt(easy, CURLOPT_NOPROXY, opt_text(options, OPT_NOPROXY));
	curl_easy_setopt(easy, CURLOPT_PROXYUSERPWD, opt_text(options, OPT_PROXY_USER));
	curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
}

CURL *client_handle(const Client *client, unsigned quirks)
{
	CURL *easy = curl_easy_init();
	if (!easy)
		mem_exhausted();
	curl_easy_setopt(easy, CURLOPT_SHARE, client->share);
	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
	curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)READ_SIZE);
	curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, DECODER_CODINGS);
	curl_easy_setopt(easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
	curl_easy_setopt(easy, CURLOPT_USERAGENT, client->user_agent);
	curl_easy_setopt(easy, CURLOPT_NETRC_FILE, opt_text(client->options, OPT_NETRC_FILE));
#if CURL_AT_LEAST_VERSION(7, 87, 0)
	/* A second guard: a Url has no other scheme, and libcurl follows no redirect. */
	curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
	/* Otherwise a lookup that times out blocks every transfer until the resolver answers. */
	curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
	set_times(easy, client->options);
	set_route(easy, client);
	certificates_apply(&client->certificates, easy, quirks & QUIRK_ALL_CERTIFICATES);
	if (quirks & QUIRK_HTTP_1)
		curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
	return easy;
}
