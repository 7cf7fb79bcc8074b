#include "check/address.h"

#include "export/extension.h"
#include "scan/scan.h"
#include "url/percent.h"

enum { MOST_URLS = 500, SAMPLED_PAGES = 12, SITEMAP_URLS = 50 };

void address_add_name(Buf *url, Str name)
{
	for (size_t i = 0; i < name.n; i++) {
		if (name.p[i] == '%' || (name.p[i] != '/' && percent_needed(name.p[i], IN_PATH)))
			buf_add_hex(url, S("%"), name.p[i]);
		else
			buf_addc(url, name.p[i]);
	}
}

static void count_vote(Poll *poll, Str address, bool proves)
{
	size_t i = 0;
	while (i < poll->candidates.n && !str_eq(str_of(poll->candidates.at[i].address), address))
		i++;
	if (i == poll->candidates.n)
		PUSH(poll->candidates, (Candidate){.address = str_dup(address)});
	poll->candidates.at[i].votes++;
	poll->candidates.at[i].proven |= proves;
}

/* If `page` is not NULL, the URL counts only if it names that file, and is then proof. */
static void vote(Poll *poll, const LocalSite *site, Str text, const char *page)
{
	Url url = {0};
	Buf name = {0};
	if (url_parse(&url, text, &site->prefix, S("")) && !str_contains(url_path(&url), S("="))) {
		Str rest = url_path(&url);
		bool found = false;
		while (!found && str_find(rest, '/') < rest.n) {
			str_cut(&rest, '/');
			found = local_site_has(site, rest, &name);
		}
		if (found && (!page || str_eq(buf_str(&name), str_of(page))))
			count_vote(poll, str_upto(url_text(&url), url.path_end - rest.n),
				   page || !str_eq(buf_str(&name), S("index.html")));
	}
	url_free(&url);
	buf_free(&name);
}

void poll_add(Poll *poll, const LocalSite *site, Str url)
{
	if (poll->urls == MOST_URLS)
		return;
	poll->urls++;
	vote(poll, site, url, NULL);
}

int64_t poll_end(Poll *poll, Url *address)
{
	int64_t most = 0;
	for (size_t i = 0; i < poll->candidates.n; i++) {
		Candidate *candidate = &poll->candidates.at[i];
		if (candidate->proven && candidate->votes > most) {
			most = candidate->votes;
			url_parse(address, str_of(candidate->address), NULL, S(""));
		}
		free(candidate->address);
	}
	free(poll->candidates.at);
	return most;
}

typedef struct {
	Poll poll;
	const LocalSite *site;
	bool moves;
	Buf body, canonical;
} Sample;

static bool note_canonical(void *context, const Mention *mention)
{
	Sample *sample = context;
	Str href = str_trim(mention->value);
	sample->moves |= mention->moves;
	if (strcmp(mention->rel, "canonical") == 0 &&
	    (url_scheme_of(href).n || str_starts(href, S("/"))))
		buf_set(&sample->canonical, href);
	return true;
}

/* The canonical URL of a page that only refreshes is that of another. */
static void poll_page(Sample *sample, const char *page)
{
	Document document = {0};
	Url base = {0};
	sample->canonical.n = sample->moves = false;
	if (local_site_read(sample->site, str_of(page), &sample->body) &&
	    str_contains(buf_str(&sample->body), S("canonical"))) {
		Str type = extension_type(str_of(page));
		document_read(&document, type, S(""), buf_str(&sample->body));
		scan_run(&(Scan){&document, type, .url = &sample->site->prefix, .base = &base,
				 .wanted = WANT_LINKS | WANT_NOFOLLOW | WANT_METADATA,
				 .visit = note_canonical, .context = sample});
	}
	if (sample->canonical.n && !sample->moves)
		vote(&sample->poll, sample->site, buf_str(&sample->canonical), page);
	buf_free(&document.decoded);
	url_free(&base);
}

static void poll_sitemap(Sample *sample, Str name)
{
	if (!local_site_has(sample->site, name, &sample->body) ||
	    !local_site_read(sample->site, name, &sample->body))
		return;
	Tokenizer tokenizer = {.rest = buf_str(&sample->body), .xml = true};
	bool in_loc = false;
	Buf url = {0};
	for (const Token *token;
	     sample->poll.urls < SITEMAP_URLS && (token = token_next(&tokenizer));) {
		if (in_loc && token->kind == TOKEN_TEXT && url_scheme_of(str_trim(token->text)).n)
			poll_add(&sample->poll, sample->site, html_value(token->text, &url));
		in_loc = token->kind == TOKEN_START && str_eq(token->text, S("loc"));
	}
	tokenizer_free(&tokenizer);
	buf_free(&url);
}

bool address_of_folder(const LocalSite *site, const Words *files, Url *address)
{
	Sample sample = {.site = site};
	if (local_site_has(site, S("index.html"), &sample.body))
		poll_page(&sample, "index.html");
	for (size_t i = 0; i < files->n; i += files->n / SAMPLED_PAGES + 1)
		if (strcmp(files->at[i], "index.html") != 0)
			poll_page(&sample, files->at[i]);
	for (Str names = S("sitemap.xml sitemap-index.xml sitemap_index.xml"); names.n;)
		poll_sitemap(&sample, str_cut(&names, ' '));
	buf_free(&sample.body);
	buf_free(&sample.canonical);
	return poll_end(&sample.poll, address) > 0;
}
