#include "fetch/transfer/body_limits.h"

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

BodyNeed body_need(const Client *client, Purpose purpose, int status, Str type)
{
	if (purpose == FOR_ROBOTS)
		return status_ok(status) ? NEED_BODY : NEED_NOTHING;
	if (purpose == FOR_STATUS)
		return NEED_NOTHING;
	if (purpose == FOR_MEMORY || type_is_listed(client, type))
		return NEED_BODY;
	bool leads_on = purpose == FOR_SITEMAP ||
			(purpose != FOR_LIST && media_type_is_html(type)) ||
			(purpose == FOR_SEED && is_xml(type));
	return leads_on && status_ok(status) ? NEED_LINKS : NEED_NOTHING;
}

/* A --max-size that the user gave holds for sitemaps too. */
static bool sitemap_limit_applies(const Client *client, Purpose purpose)
{
	return body_may_be_large_file(purpose) && !opt_has(client->options, OPT_MAX_SIZE);
}

size_t body_size_limit(const Client *client, const Request *request)
{
	if (request->purpose == FOR_ROBOTS)
		return ROBOTS_LIMIT;
	bool sitemap = request->purpose == FOR_SITEMAP ||
		       str_contains(url_path(request->url), S("/sitemap"));
	return sitemap && sitemap_limit_applies(client, request->purpose)
		       ? MAX(client->max_size, SITEMAP_SIZE)
		       : client->max_size;
}

bool body_may_be_sitemap(const Client *client, const Request *request, Str type)
{
	return is_xml(type) && sitemap_limit_applies(client, request->purpose);
}
