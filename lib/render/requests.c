#include "render/requests.h"

#include "record/keys.h"
#include "render/header_lines.h"
#include "render/tab_state.h"

enum { MOST_REQUESTS = 5000 /* of one page */ };

/* They describe the transfer and not the body, or would move the page to another process. */
#define DROPPED_HEADERS                                                                            \
	"content-length content-encoding transfer-encoding cross-origin-opener-policy document-isolation-policy origin-agent-cluster"
#define CACHING_HEADERS " cache-control pragma expires age date vary"
/* A request with one of these is for a page that the reader might go to next. */
#define PREFETCH_HEADERS S("purpose sec-purpose next-router-prefetch")

/* A GIF of one transparent pixel. */
#define BLANK_IMAGE                                                                                \
	S("GIF89a\1\0\1\0\x80\0\0\0\0\0\0\0\0!\xF9\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")

static void fulfil(Tab *tab, const char *id, const Answer *answer)
{
	Buf headers = {0};
	if (answer->cacheable)
		buf_add(&headers, S("Cache-Control: max-age=31536000\0"));
	header_lines_copy(
		&headers, answer->headers,
		answer->cacheable ? S(DROPPED_HEADERS CACHING_HEADERS) : S(DROPPED_HEADERS), '\0');
	/* The browser wants a phrase for any status that it does not know. */
	tab_send(
		tab, "Fetch.fulfillRequest",
		"{'requestId':%s,'responseCode':%d,'responsePhrase':%s,'binaryResponseHeaders':%B,'body':%B}",
		id, answer->status, answer->status == 200 ? "OK" : "-", buf_str(&headers),
		answer->body);
	buf_free(&headers);
}

/* Where cookies are kept, the tab has been given the document's, which its headers mask. */
static void give_document(Tab *tab, const char *id)
{
	Answer document = tab->visit.document;
	Buf headers = {0};
	header_lines_copy(&headers, document.headers,
			  tab->visit.keeps_cookies ? S("set-cookie") : S(""), '\n');
	document.headers = buf_str(&headers);
	fulfil(tab, id, &document);
	buf_free(&headers);
}

/* After "Aborted", unlike other reasons, a frame keeps the document that it has. */
static void abort_request(Tab *tab, const char *id)
{
	tab_send(tab, "Fetch.failRequest", "{'requestId':%s,'errorReason':'Aborted'}", id);
}

void request_answer(Tab *tab, const char *id, const Answer *answer)
{
	tab->page.open_requests--;
	if (answer->body.n > BROWSER_BODY_LIMIT)
		abort_request(tab, id);
	else
		fulfil(tab, id, answer);
}

void request_refuse(Tab *tab, const char *id)
{
	tab->page.open_requests--;
	abort_request(tab, id);
}

/* No OPTIONS is sent. The real response must still allow the page to read it. */
static void allow_preflight(Tab *tab, const char *id, yajl_val request)
{
	Buf headers = {0};
	buf_printf(&headers,
		   "Access-Control-Allow-Origin: %s\nAccess-Control-Allow-Headers: %s\n"
		   "Access-Control-Allow-Credentials: true",
		   message_text(request, "headers.Origin"),
		   message_text(request, "headers.Access-Control-Request-Headers"));
	fulfil(tab, id, &(Answer){.status = 204, .headers = buf_str(&headers)});
	buf_free(&headers);
}

/* Returns false for what adds nothing to the DOM: media, beacons and reports. */
static bool read_type(Str name, ResourceType *type)
{
	static const struct {
		const char *name;
		ResourceType type;
	} types[] = {
		{"Script", RESOURCE_SCRIPT},      {"Stylesheet", RESOURCE_STYLE},
		{"EventSource", RESOURCE_EVENTS}, {"Document", RESOURCE_FRAME},
		{"Image", RESOURCE_IMAGE},        {"Font", RESOURCE_IMAGE},
		{"XHR", RESOURCE_DATA},           {"Fetch", RESOURCE_DATA},
		{"Other", RESOURCE_DATA},         {"Prefetch", RESOURCE_PREFETCH},
	};
	for (size_t i = 0; i < COUNT(types); i++) {
		*type = types[i].type;
		if (str_eq(name, str_of(types[i].name)))
			return true;
	}
	return false;
}

static void read_headers(BrowserRequest *request, yajl_val headers, Buf *lines)
{
	for (size_t i = 0; YAJL_IS_OBJECT(headers) && i < headers->u.object.len; i++) {
		Str name = str_of(headers->u.object.keys[i]);
		Str value = str_of(message_text(headers->u.object.values[i], ""));
		if (header_is_among(PREFETCH_HEADERS, name))
			request->type = RESOURCE_PREFETCH;
		if (str_case_eq(name, S("Accept")) && str_eq(value, S("text/event-stream")))
			request->type = RESOURCE_EVENTS;
		if (str_case_eq(name, S("Content-Type")))
			request->content_type = value;
		else
			buf_printf(lines, "%.*s: %.*s\n", FMT(name), FMT(value));
	}
	request->headers = buf_str(lines);
}

/* Returns false if the browser does not give all of the data, as for a stream. */
static bool read_data(BrowserRequest *request, yajl_val event, Buf *data)
{
	yajl_val parts = message_part(event, "request.postDataEntries");
	size_t count = YAJL_IS_ARRAY(parts) ? parts->u.array.len : 0;
	bool whole = count || !message_flag(event, "request.hasPostData");
	for (size_t i = 0; i < count; i++) {
		whole &= message_part(parts->u.array.values[i], "bytes") != NULL;
		message_add_bytes(data, parts->u.array.values[i], "bytes");
	}
	request->data = buf_str(data);
	return whole;
}

/* The functions from here on return false if the request is not to be made. */

static bool pass_to_owner(Tab *tab, const BrowserRequest *request)
{
	PageProgress *page = &tab->page;
	if (page->requests++ >= MOST_REQUESTS) {
		page->rendering.gaps |= GAP_DATA;
		return false;
	}
	page->open_requests++;
	page->active = true;
	page->streams |= request->type == RESOURCE_EVENTS;
	tab->visit.on_request(tab->visit.owner, request);
	return true;
}

/* The first request of the main frame is for the page, however the browser spells its URL. */
static bool take_navigation(Tab *tab, BrowserRequest *request, yajl_val event)
{
	PageProgress *page = &tab->page;
	if (!page->documents++) {
		url_copy(&tab->document_url, request->url);
		give_document(tab, request->id);
		return true;
	}
	bool post = str_eq(request->method, S("POST"));
	bool reload = !post && str_eq(url_text(request->url), url_text(&tab->document_url));
	/* A page may reload once, as after setting a cookie. */
	if (reload && page->reloads_left) {
		page->reloads_left--;
		request->type = RESOURCE_RELOAD;
		return pass_to_owner(tab, request);
	}
	if (message_part(event, "redirectedRequestId")) {
		tab_redirect(tab, url_text(request->url));
	} else if (page->operated && (reload || request->data.n > DATA_LIMIT)) {
		page->rendering.gaps |= GAP_NAVIGATION;
	} else if (page->operated) {
		Buf url = {0};
		buf_printf(&url, "%.*s%s", FMT(url_text(request->url)),
			   message_text(event, "request.urlFragment"));
		tab_add_link(tab, buf_str(&url),
			     (Post){post, request->data, request->content_type});
		buf_free(&url);
	}
	return false;
}

static bool route(Tab *tab, BrowserRequest *request, yajl_val event)
{
	bool in_main_frame = message_is(event, "frameId", tab->target);
	if (request->type == RESOURCE_FRAME && in_main_frame)
		return take_navigation(tab, request, event);
	if (!tab->page.documents)
		return false;
	if (message_part(event, "request.headers.Access-Control-Request-Method")) {
		allow_preflight(tab, request->id, message_part(event, "request"));
		return true;
	}
	/* The full Chromium asks for the icon of its tab, which is no request of the page. */
	if (message_is(event, "resourceType", "Other") &&
	    str_starts(str_of(message_text(event, "request.headers.Accept")), S("image/")))
		return false;
	if (request->type == RESOURCE_IMAGE &&
	    !tab->visit.wants_image(tab->visit.owner, request->url)) {
		fulfil(tab, request->id,
		       &(Answer){.status = 200,
				 .headers = S(
					 "Content-Type: image/gif\nAccess-Control-Allow-Origin: *"),
				 .body = BLANK_IMAGE,
				 .cacheable = true});
		return true;
	}
	/* Only the storage of the page's own origin is cleared for the next page. */
	tab->broken |= request->type == RESOURCE_FRAME &&
		       !str_eq(url_origin(request->url), url_origin(tab->visit.url));
	return pass_to_owner(tab, request);
}

void request_take(Tab *tab, yajl_val event)
{
	PageProgress *page = &tab->page;
	Url url = {0};
	Buf headers = {0}, data = {0};
	BrowserRequest request = {.id = message_text(event, "requestId"),
				  .url = &url,
				  .method = str_of(message_text(event, "request.method"))};
	bool ok = (page->phase == PAGE_LOADING || page->phase == PAGE_RUNNING) && !page->overdue &&
		  url_parse(&url, str_of(message_text(event, "request.url")), NULL, S("")) &&
		  read_type(str_of(message_text(event, "resourceType")), &request.type);
	read_headers(&request, message_part(event, "request.headers"), &headers);
	ok &= request.type != RESOURCE_PREFETCH || opt_has(tab->settings->options, OPT_CAPTURE);
	if (ok && !(ok = read_data(&request, event, &data)))
		page->rendering.gaps |= GAP_DATA;
	if (!ok || !route(tab, &request, event))
		abort_request(tab, request.id);
	url_free(&url);
	buf_free(&headers);
	buf_free(&data);
}
