#include "render/requests.h"

#include "render/header_lines.h"
#include "render/tab_state.h"

enum { MOST_REQUESTS = 5000 /* of one page */ };

/* They describe the transfer and not the body, or would move the page to another process. */
#define DROPPED_HEADERS                                                                            \
	"content-length content-encoding transfer-encoding cross-origin-opener-policy document-isolation-policy origin-agent-cluster"
#define CACHING_HEADERS " cache-control pragma expires age date vary"
/* A request with one of these is for a page that the reader might go to next. */
#define PREFETCH_HEADERS S("purpose sec-purpose next-router-prefetch")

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

/* Returns false for what adds nothing to the DOM: images, fonts, media, beacons and reports. */
static bool read_type(Str name, ResourceType *type)
{
	*type = str_eq(name, S("Script"))        ? RESOURCE_SCRIPT
		: str_eq(name, S("Stylesheet"))  ? RESOURCE_STYLE
		: str_eq(name, S("EventSource")) ? RESOURCE_EVENTS
		: str_eq(name, S("Document"))    ? RESOURCE_FRAME
						 : RESOURCE_DATA;
	return *type != RESOURCE_DATA || str_listed(S("XHR Fetch Other"), ' ', name);
}

/* Returns false for a prefetch. */
static bool read_headers(BrowserRequest *request, yajl_val headers, Buf *lines)
{
	for (size_t i = 0; YAJL_IS_OBJECT(headers) && i < headers->u.object.len; i++) {
		Str name = str_of(headers->u.object.keys[i]);
		Str value = str_of(message_text(headers->u.object.values[i], ""));
		if (header_is_among(PREFETCH_HEADERS, name))
			return false;
		if (str_case_eq(name, S("Accept")) && str_eq(value, S("text/event-stream")))
			request->type = RESOURCE_EVENTS;
		if (str_case_eq(name, S("Content-Type")))
			request->content_type = value;
		else
			buf_printf(lines, "%.*s: %.*s\n", FMT(name), FMT(value));
	}
	request->headers = buf_str(lines);
	return true;
}

/* Returns false if the request is not to be made. */
static bool pass_to_owner(Tab *tab, BrowserRequest *request, yajl_val event)
{
	PageProgress *page = &tab->page;
	Buf headers = {0}, data = {0};
	bool allowed = read_type(str_of(message_text(event, "resourceType")), &request->type) &&
		       read_headers(request, message_part(event, "request.headers"), &headers) &&
		       page->requests++ < MOST_REQUESTS;
	if (allowed) {
		yajl_val parts = message_part(event, "request.postDataEntries");
		for (size_t i = 0; YAJL_IS_ARRAY(parts) && i < parts->u.array.len; i++)
			message_add_bytes(&data, parts->u.array.values[i], "bytes");
		request->data = buf_str(&data);
		page->open_requests++;
		page->active = true;
		page->streams |= request->type == RESOURCE_EVENTS;
		tab->visit.on_request(tab->visit.owner, request);
	}
	buf_free(&headers);
	buf_free(&data);
	return allowed;
}

/* Returns false if the request is not to be made. */
static bool route(Tab *tab, BrowserRequest *request, yajl_val event)
{
	PageProgress *page = &tab->page;
	if (page->phase == PAGE_NONE || page->phase == PAGE_ENDING || page->overdue)
		return false;
	if (message_is(event, "resourceType", "Document") &&
	    message_is(event, "frameId", tab->target)) {
		if (!str_eq(url_text(request->url), url_resource(tab->visit.url)) ||
		    !str_eq(request->method, S("GET")))
			return false;
		if (page->documents++ == 0) {
			give_document(tab, request->id);
			return true;
		}
		/* A page may reload once, as after setting a cookie. */
		if (page->documents > 2)
			return false;
	}
	if (!page->documents)
		return false;
	if (!str_eq(request->method, S("OPTIONS")))
		return pass_to_owner(tab, request, event);
	allow_preflight(tab, request->id, message_part(event, "request"));
	return true;
}

void request_take(Tab *tab, yajl_val event)
{
	Url url = {0};
	BrowserRequest request = {.id = message_text(event, "requestId"),
				  .url = &url,
				  .method = str_of(message_text(event, "request.method"))};
	if (!url_parse(&url, str_of(message_text(event, "request.url")), NULL, S("")) ||
	    !route(tab, &request, event))
		abort_request(tab, request.id);
	url_free(&url);
}
