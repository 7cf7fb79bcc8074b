#include "check/site.h"

#include "check/address.h"
#include "common/cli.h"
#include "record/record.h"

static void set_address(Site *site, Str address, const Options *options)
{
	local_sites_free(&site->local);
	site->local = (LocalSites){0};
	must(local_sites_add(&site->local, address, str_of(site->folder), options));
}

/* Replaces `address` with the folder's own, unless --base gives another path. */
static void guess_address(Site *site, Buf *address, bool has_base)
{
	Url own = {0};
	site->guessed = address_of_folder(site->local.at, &site->files, &own) &&
			!str_eq(url_text(&own), site_address(site)) &&
			(!has_base || str_eq(url_path(&own), url_path(&site->local.at->prefix)));
	if (site->guessed) {
		Str shown = str_starts(url_text(&own), S(NO_HOST "/")) ? url_path(&own)
								       : url_text(&own);
		report("%s is taken to stand at %.*s, by its canonical links or sitemap; see --base",
		       site->typed ? site->typed : site->folder, FMT(shown));
		buf_set(address, url_text(&own));
	}
	url_free(&own);
}

void site_open(Site *site, const Options *options)
{
	if (site->markdown) {
		set_address(site, S(REPOSITORY_TOP), options);
		site->local.at->repository = true;
		site->hidden = S(NO_HOST);
		return;
	}
	const char *base = opt_text(options, OPT_PUBLISHED_AT);
	bool has_host = base && *base != '/';
	Buf address = {0};
	buf_printf(&address, "%s%s", has_host ? "" : NO_HOST, base ? base : "");
	if (str_find(buf_str(&address), '=') < address.n)
		die_usage("--base cannot hold a =");
	Url url = {0};
	if (!url_parse_typed(&url, buf_str(&address)))
		die_usage("--base: %s", failure());
	set_address(site, buf_str(&address), options);
	if (!has_host) {
		guess_address(site, &address, base);
		set_address(site, buf_str(&address), options);
		site->hidden = url_origin(&site->local.at->prefix);
	}
	url_free(&url);
	buf_free(&address);
}

void site_free(Site *site)
{
	free(site->folder);
	free(site->typed);
	words_free(&site->files);
	map_free(&site->named, free);
	local_sites_free(&site->local);
	free(site);
}

static void add_seed(Buf *seeds, const Site *site, Str name, Str meta)
{
	Buf url = {0};
	buf_add(&url, site_address(site));
	address_add_name(&url, name);
	record_begin(seeds, RECORD_LINK);
	for (int field = F_ID; field <= F_META; field++)
		record_add(seeds, field == F_URL ? buf_str(&url) : field == F_META ? meta : S(""));
	record_end(seeds, RECORD_LINK);
	buf_free(&url);
}

void site_add_seeds(const Site *site, const Options *options, Buf *seeds)
{
	/* The top is a seed even if it has no page, since that puts all the folder in the scope. */
	if (!site->markdown)
		add_seed(seeds, site, S(""), S("rel=" REL_FILE));
	for (size_t i = 0; i < site->files.n; i++) {
		Str name = str_of(site->files.at[i]);
		if (str_eq(name, S("index.html")) || str_ends(name, S("/index.html")))
			name.n -= S("index.html").n;
		add_seed(seeds, site, name, S("rel=" REL_FILE));
	}
	/* swim --sitemaps would look at the top of the host, which may lie outside the folder. */
	if (site->typed && opt_has(options, OPT_SITEMAPS))
		add_seed(seeds, site, S("sitemap.xml"), S("rel=sitemap-guess"));
}

bool site_find(const Site *site, Str url, Buf *name)
{
	Url parsed = {0};
	bool found = site->folder && url_parse(&parsed, url, NULL, S("")) &&
		     local_site_of(&site->local, &parsed) &&
		     local_site_find(site->local.at, &parsed, name) == 200;
	url_free(&parsed);
	return found;
}

Str site_path(const Site *site, Str name, Buf *out)
{
	const char *named = map_get(&site->named, name);
	if (named)
		return buf_set(out, str_of(named));
	Str folder = buf_set(out, str_of(site->typed ? site->typed : site->folder));
	buf_add(out, str_ends(folder, S("/")) ? S("") : S("/"));
	buf_add(out, name);
	return buf_str(out);
}
