#include "fetch/transfer/wanted.h"

#include "fetch/body/content.h"
#include "fetch/robots/robots.h"
#include "http/media_type.h"
#include "http/status.h"

static bool type_is_listed(const Client *client, Str type)
{
	/* A response that names no type may be of any. */
	return !type.n || !opt_has(client->options, OPT_TYPE) ||
	       media_type_listed(client->options, OPT_TYPE, type);
}

static bool is_xml(Str type)
{
	return str_ends(type, S("/xml")) || str_ends(type, S("+xml"));
}

BodyNeed wanted_body(const Client *client, Want want, int status, Str type)
{
	if (want == WANT_ROBOTS)
		return status_ok(status) ? NEED_BODY : NEED_NOTHING;
	if (want == WANT_STATUS)
		return NEED_NOTHING;
	if (want == WANT_ANY || type_is_listed(client, type))
		return NEED_BODY;
	bool is_page = str_listed(S("text/html application/xhtml+xml"), ' ', type);
	bool leads_on = want == WANT_SITEMAP || (want != WANT_TYPES && is_page) ||
			(want == WANT_SEED && is_xml(type));
	return leads_on && status_ok(status) ? NEED_LINKS : NEED_NOTHING;
}

/* A --max-size that the user gave holds for sitemaps too. */
static bool may_stretch(const Client *client, Want want)
{
	return wants_large_file(want) && !opt_has(client->options, OPT_MAX_SIZE);
}

size_t wanted_size(const Client *client, const Request *request)
{
	if (request->want == WANT_ROBOTS)
		return ROBOTS_LIMIT;
	bool sitemap = request->want == WANT_SITEMAP ||
		       str_contains(url_path(request->url), S("/sitemap"));
	return sitemap && may_stretch(client, request->want) ? MAX(client->max_size, SITEMAP_SIZE)
							     : client->max_size;
}

bool wants_sitemap_size(const Client *client, const Request *request, Str type)
{
	return is_xml(type) && may_stretch(client, request->want);
}
