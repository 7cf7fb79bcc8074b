#include "fetch/transfer/outgoing.h"

#include "http/decoder.h"

#define ACCEPT_PAGE "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
enum { LONGEST_REFERER = 4096 };

bool outgoing_has(const Outgoing *outgoing, Str name)
{
	for (const struct curl_slist *header = outgoing->headers; header; header = header->next)
		if (str_case_eq((Str){header->data, strcspn(header->data, ":;")}, name))
			return true;
	return false;
}

void outgoing_offer(Outgoing *outgoing, Str name, Str value)
{
	if (outgoing_has(outgoing, name))
		return;
	buf_set(&outgoing->scratch, name);
	buf_add(&outgoing->scratch, S(": "));
	buf_add(&outgoing->scratch, value);
	if (!(outgoing->headers =
		      curl_slist_append(outgoing->headers, buf_cstr(&outgoing->scratch))))
		mem_exhausted();
}

static void set_method(Outgoing *outgoing, CURL *easy, const Request *request)
{
	Post post = request->post;
	/* An empty value keeps libcurl from adding the type of a form. */
	if (post.type.n || (post.is && request->keeps_type))
		outgoing_offer(outgoing, S("Content-Type"), post.type);
	curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
	curl_easy_setopt(easy, CURLOPT_NOBODY, (long)request->head);
	if (!post.is)
		return;
	curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)post.data.n);
	curl_easy_setopt(easy, CURLOPT_POSTFIELDS, post.data.p);
	/* With no value, it keeps libcurl from waiting for a 100 Continue. */
	outgoing_offer(outgoing, S("Expect"), S(""));
}

/* Referrer Policy, 3.7: strict-origin-when-cross-origin, which is the browsers' default. */
static void offer_referer(Outgoing *outgoing, const Url *from, const Url *to)
{
	Str whole = url_text(from);
	if (!whole.n || (from->https && !to->https))
		return;
	bool in_full = str_eq(url_origin(from), url_origin(to)) && whole.n <= LONGEST_REFERER;
	outgoing_offer(outgoing, S("Referer"),
		       in_full ? whole : str_upto(whole, url_origin(from).n + 1));
}

void outgoing_prepare(Outgoing *outgoing, const Client *client, CURL *easy, const Request *request)
{
	outgoing->headers =
		credentials_apply(&client->credentials, easy, request->url, request->typed,
				  request->own_cookies ? request->cookie : S(""));
	set_method(outgoing, easy, request);
	for (Str lines = request->headers; lines.n;) {
		Str value = str_cut(&lines, '\n'), name = str_cut(&value, ':');
		outgoing_offer(outgoing, name, str_trim(value));
	}

	Str referer = opt_str(client->options, OPT_REFERER);
	if (referer.n && !str_eq(referer, S("auto")))
		outgoing_offer(outgoing, S("Referer"), referer);
	else
		offer_referer(outgoing, request->referer, request->url);

	if (request->wire)
		outgoing_offer(outgoing, S("Accept-Encoding"), S(ARCHIVE_CODINGS));

	/* As curl --json does. */
	if (str_case_starts(request->post.type, S("application/json")))
		outgoing_offer(outgoing, S("Accept"), S("application/json"));
	else if (request->prefers_html)
		outgoing_offer(outgoing, S("Accept"), S(ACCEPT_PAGE));

	buf_set(&outgoing->scratch, url_text(request->url));
	curl_easy_setopt(easy, CURLOPT_URL, buf_cstr(&outgoing->scratch));
	/* Wait to share an HTTP/2 connection. Without TLS that would take a whole response. */
	curl_easy_setopt(easy, CURLOPT_PIPEWAIT, (long)request->url->https);
}

void outgoing_clear(Outgoing *outgoing)
{
	curl_slist_free_all(outgoing->headers);
	outgoing->headers = NULL;
}
