#include "login/navigation.h"

#include "common/cli.h"
#include "html/parser.h"
#include "html/tree.h"
#include "http/status.h"

#include <poll.h>

enum { REDIRECT_LIMIT = 20 };

static void take_response(void *context, const Response *response)
{
	LoginPage *page = context;
	if (!response->status)
		die("%s: %s%s", page->shown_url,
		    response->detail ? response->detail : response->error,
		    strcmp(response->error, "robots") == 0 ? "; --no-robots asks all the same"
							   : "");
	page->status = response->status;
	buf_set(&page->type, response->type);
	buf_set(&page->headers, response->headers);
	buf_set(&page->body, response->body);
}

static void exchange(Navigator *navigator, LoginPage *page, CallerRequest request)
{
	free(page->shown_url);
	page->shown_url = str_dup(str_upto(url_text(&page->url), page->url.path_end));
	page->status = 0;
	request.url = &page->url;
	request.typed = &navigator->typed;
	request.on_response = take_response;
	request.context = page;
	Fetcher *fetcher = navigator->fetcher;
	must(fetcher_request(fetcher, &request));
	for (fetcher_step(fetcher); !page->status; fetcher_step(fetcher)) {
		Micros wait = MIN(MAX(fetcher_timeout(fetcher), 0), MICROS(SECOND));
		poll(&(struct pollfd){.fd = fetcher_fd(fetcher), .events = POLLIN}, 1,
		     (int)millis_of(wait));
	}
}

static bool is_authorised(const Navigator *navigator, const Url *url)
{
	Url named = {0};
	bool found = false;
	EACH_OPTION (use, navigator->options, OPT_AUTH_ORIGIN)
		found |= url_parse_typed(&named, str_of(use->value)) &&
			 str_eq(url_origin(&named), url_origin(url));
	url_free(&named);
	return found;
}

void check_form_target(const Navigator *navigator, const Url *from, const Url *to)
{
	const Url *typed = &navigator->typed;
	/* An http URL that was typed stands for the same site over https too. */
	bool upgrade = to->https && str_eq(url_host(to), url_host(typed)) && !url_port(to).n &&
		       !url_port(typed).n;
	bool downgrade = from->https && !to->https;
	if (((upgrade || str_eq(url_origin(to), url_origin(typed))) && !downgrade) ||
	    is_authorised(navigator, to))
		return;
	die("the form's data would go %s %.*s, so it was not sent there; to allow that, add --auth-origin %.*s",
	    downgrade ? "without encryption to" : "to another origin,", FMT(url_origin(to)),
	    FMT(url_origin(to)));
}

/* By the browsers' default policy, strict-origin-when-cross-origin. */
static Str headers_for(const Url *from, const Url *to, bool post, Buf *out)
{
	bool downgrade = from->https && !to->https;
	out->n = 0;
	if (str_eq(url_origin(from), url_origin(to)))
		buf_printf(out, "Referer: %.*s\n", FMT(url_text(from)));
	else if (!downgrade)
		buf_printf(out, "Referer: %.*s/\n", FMT(url_origin(from)));
	if (post)
		buf_printf(out, "Origin: %.*s\n", FMT(downgrade ? S("null") : url_origin(from)));
	return buf_str(out);
}

static bool take_redirect(LoginPage *page, Url *next)
{
	Str headers = buf_str(&page->headers), location;
	if (!status_redirects(page->status))
		return false;
	if (!headers_next(&headers, S("Location"), &location) ||
	    !url_parse(next, location, &page->url, S("")))
		die("%s redirects to no valid URL", page->shown_url);
	return true;
}

static void navigate(Navigator *navigator, LoginPage *page, const Url *from, CallerRequest request)
{
	Buf headers = {0};
	Url next = {0};
	for (int hops = 0;; hops++) {
		if (from)
			request.headers = headers_for(from, &page->url, request.method.n, &headers);
		exchange(navigator, page, request);
		if (!take_redirect(page, &next))
			break;
		if (hops == REDIRECT_LIMIT)
			die("%s: more than %d redirects", page->shown_url, REDIRECT_LIMIT);
		if (page->status < 307)
			request = (CallerRequest){0};
		if (request.method.n)
			check_form_target(navigator, &page->url, &next);
		url_copy(&page->url, &next);
	}
	url_free(&next);
	buf_free(&headers);

	page->document.default_charset = opt_str(navigator->options, OPT_CHARSET);
	document_read(&page->document, buf_str(&page->type), buf_str(&page->headers),
		      buf_str(&page->body));
	document_repair(&page->document);
	if (!document_is_html(&page->document))
		return;
	if (!html_parse(&page->dom, &page->document, QUERY_NODE_LIMIT) ||
	    !query_page_open(&page->queries, &page->dom, url_text(&page->url), S("")))
		die("%s: %s", page->shown_url, failure());
	page->tree = tree_from_dom(&page->dom);
	page->forms = forms_read(page->tree);
}

void navigate_to_login(Navigator *navigator, LoginPage *page)
{
	url_copy(&page->url, &navigator->typed);
	navigate(navigator, page, NULL, (CallerRequest){0});
}

void navigate_by_form(Navigator *navigator, LoginPage *page, const Url *from,
		      const Submission *submission)
{
	url_copy(&page->url, &submission->url);
	navigate(navigator, page, from,
		 (CallerRequest){.method = submission->post ? S("POST") : S(""),
				 .data = buf_str(&submission->data),
				 .content_type = buf_str(&submission->content_type)});
}

void login_page_free(LoginPage *page)
{
	forms_free(&page->forms);
	tree_free(page->tree);
	query_page_close(&page->queries);
	dom_free(&page->dom);
	url_free(&page->url);
	free(page->shown_url);
	buf_free(&page->type);
	buf_free(&page->headers);
	buf_free(&page->body);
	buf_free(&page->document.decoded);
}
