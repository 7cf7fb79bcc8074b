#include "url/scope.h"

#include "base/error.h"
#include "url/normal.h"

#include <libpsl.h>

bool scope_init(Scope *scope, const Options *settings)
{
	static const char *const reaches[] = {"prefix", "host", "domain", "any"};
	*scope = (Scope){.depth = opt_has(settings, OPT_DEPTH) ? opt_int(settings, OPT_DEPTH)
							       : INT64_MAX};
	while (strcmp(reaches[scope->reach], opt_text(settings, OPT_SCOPE)) != 0)
		scope->reach++;

	Pattern pattern;
	EACH_OPTION (use, settings, OPT_INCLUDE) {
		if (!pattern_compile(&pattern, use->value, 0))
			return fail("--include: %s", failure());
		PUSH(scope->include, pattern);
	}
	EACH_OPTION (use, settings, OPT_EXCLUDE) {
		if (!pattern_compile(&pattern, use->value, 0))
			return fail("--exclude: %s", failure());
		PUSH(scope->exclude, pattern);
	}
	return true;
}

void scope_free(Scope *scope)
{
	for (size_t i = 0; i < scope->include.n; i++)
		pattern_free(&scope->include.at[i]);
	for (size_t i = 0; i < scope->exclude.n; i++)
		pattern_free(&scope->exclude.at[i]);
	free(scope->include.at);
	free(scope->exclude.at);
	*scope = (Scope){0};
}

/* Cuts the host name in `host` down to its registrable domain, if it has one. */
static void keep_domain(Buf *host)
{
	/* The URL parser leaves no name that ends in a number, so that is an IPv4 address. */
	Str name = buf_str(host);
	size_t digits = 0;
	while (digits < name.n && ascii_digit(name.p[name.n - 1 - digits]))
		digits++;
	if (name.p[0] == '[' || (digits && digits < name.n && name.p[name.n - 1 - digits] == '.'))
		return;
	const char *domain = psl_registrable_domain(psl_builtin(), buf_cstr(host));
	if (domain)
		buf_drop(host, (size_t)(domain - host->p));
}

Str url_domain(const Url *url, Buf *out)
{
	buf_set(out, url_host(url));
	keep_domain(out);
	return buf_str(out);
}

Str scope_root(const Scope *scope, const Url *url, Buf *out)
{
	Str host = url_host(url), port = url_port(url);
	host.n -= host.n > 1 && str_ends(host, S("."));
	buf_set(out, str_from(host, host.n > 4 && str_starts(host, S("www.")) ? 4 : 0));
	if (scope->reach == SCOPE_DOMAIN)
		keep_domain(out);
	if (!str_eq(port, S(":80")) && !str_eq(port, S(":443")))
		buf_add(out, port);

	if (scope->reach != SCOPE_PREFIX) {
		buf_addc(out, '/');
		return buf_str(out);
	}
	url_key(out, url);
	out->n = MIN(str_find(buf_str(out), '?'), str_find(buf_str(out), '#'));
	while (out->p[out->n - 1] != '/')
		out->n--;
	return buf_str(out);
}

/* A pattern that gives up counts as `otherwise`, which for both lists means skipping the URL. */
static bool any_matches(Pattern *patterns, size_t count, const Url *url, bool otherwise)
{
	for (size_t i = 0; i < count; i++) {
		Match match = pattern_find(&patterns[i], url_text(url), 0);
		if (match == MATCH_FOUND || (match == MATCH_GAVE_UP && otherwise))
			return true;
	}
	return false;
}

bool scope_includes(Scope *scope, const Url *url)
{
	return !scope->include.n || any_matches(scope->include.at, scope->include.n, url, false);
}

bool scope_excludes(Scope *scope, const Url *url)
{
	return any_matches(scope->exclude.at, scope->exclude.n, url, true);
}
