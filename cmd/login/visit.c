#include "login/visit.h"

#include "common/cli.h"
#include "html/tree.h"
#include "http/status.h"

#include <poll.h>

enum { REDIRECT_LIMIT = 20 };

static void take_response(void *context, const Response *response)
{
	LoginVisit *visit = context;
	if (!response->status)
		die("%s: %s%s", visit->place, response->detail ? response->detail : response->error,
		    strcmp(response->error, "robots") == 0 ? "; --no-robots asks all the same"
							   : "");
	visit->status = response->status;
	buf_set(&visit->type, response->type);
	buf_set(&visit->headers, response->headers);
	buf_set(&visit->body, response->body);
}

static void exchange(Visitor *visitor, LoginVisit *visit, CallerRequest request)
{
	free(visit->place);
	visit->place = str_dup(str_upto(url_text(&visit->url), visit->url.path_end));
	visit->status = 0;
	request.url = &visit->url;
	request.typed = &visitor->typed;
	request.on_response = take_response;
	request.context = visit;
	Fetcher *fetcher = visitor->fetcher;
	must(fetcher_request(fetcher, &request));
	for (fetcher_step(fetcher); !visit->status; fetcher_step(fetcher)) {
		Micros wait = MIN(MAX(fetcher_timeout(fetcher), 0), MICROS(SECOND));
		poll(&(struct pollfd){.fd = fetcher_fd(fetcher), .events = POLLIN}, 1,
		     (int)millis_of(wait));
	}
}

static bool is_authorised(const Visitor *visitor, const Url *url)
{
	Url named = {0};
	bool found = false;
	EACH_OPTION (use, visitor->options, OPT_AUTH_ORIGIN)
		found |= url_parse_typed(&named, str_of(use->value)) &&
			 str_eq(url_origin(&named), url_origin(url));
	url_free(&named);
	return found;
}

void visitor_check_target(const Visitor *visitor, const Url *from, const Url *to)
{
	const Url *typed = &visitor->typed;
	/* An http URL that was typed stands for the same site over https too. */
	bool upgrade = to->https && str_eq(url_host(to), url_host(typed)) && !url_port(to).n &&
		       !url_port(typed).n;
	bool downgrade = from->https && !to->https;
	if (((upgrade || str_eq(url_origin(to), url_origin(typed))) && !downgrade) ||
	    is_authorised(visitor, to))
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

static bool take_redirect(LoginVisit *visit, Url *next)
{
	Str headers = buf_str(&visit->headers), location;
	if (!status_redirects(visit->status))
		return false;
	if (!headers_next(&headers, S("Location"), &location) ||
	    !url_parse(next, location, &visit->url, S("")))
		die("%s redirects to no valid URL", visit->place);
	return true;
}

static void navigate(Visitor *visitor, LoginVisit *visit, const Url *from, CallerRequest request)
{
	Buf headers = {0};
	Url next = {0};
	for (int hops = 0;; hops++) {
		if (from)
			request.headers =
				headers_for(from, &visit->url, request.method.n, &headers);
		exchange(visitor, visit, request);
		if (!take_redirect(visit, &next))
			break;
		if (hops == REDIRECT_LIMIT)
			die("%s: more than %d redirects", visit->place, REDIRECT_LIMIT);
		if (visit->status < 307)
			request = (CallerRequest){0};
		if (request.method.n)
			visitor_check_target(visitor, &visit->url, &next);
		url_copy(&visit->url, &next);
	}
	url_free(&next);
	buf_free(&headers);

	visit->document.default_charset = opt_str(visitor->options, OPT_CHARSET);
	document_read(&visit->document, buf_str(&visit->type), buf_str(&visit->headers),
		      buf_str(&visit->body));
	document_repair(&visit->document);
	if (!document_is_html(&visit->document))
		return;
	if (!(visit->tree = tree_build(&visit->document)))
		die("%s: %s", visit->place, failure());
	visit->forms = forms_read(visit->tree);
}

void visit_typed(Visitor *visitor, LoginVisit *visit)
{
	url_copy(&visit->url, &visitor->typed);
	navigate(visitor, visit, NULL, (CallerRequest){0});
}

void visit_submit(Visitor *visitor, LoginVisit *visit, const Url *from,
		  const Submission *submission)
{
	url_copy(&visit->url, &submission->url);
	navigate(visitor, visit, from,
		 (CallerRequest){.method = submission->post ? S("POST") : S(""),
				 .data = buf_str(&submission->data),
				 .content_type = buf_str(&submission->content_type)});
}

void visit_free(LoginVisit *visit)
{
	forms_free(&visit->forms);
	xmlFreeDoc(visit->tree);
	url_free(&visit->url);
	free(visit->place);
	buf_free(&visit->type);
	buf_free(&visit->headers);
	buf_free(&visit->body);
	buf_free(&visit->document.decoded);
}
