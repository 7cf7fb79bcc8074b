/* A page on its way through a tab: what goes in, what it asks for, and what comes out. */
#ifndef SWIM_VISIT_H
#define SWIM_VISIT_H

#include "render/devtools.h"
#include "url/url.h"

typedef struct Tab Tab;

/* The browser's pipe takes 100 MiB in one message, and bodies go in base64. */
enum { BROWSER_BODY_LIMIT = 64 << 20 };

typedef struct {
	int status;
	Str headers;    /* a line each */
	Str body;       /* without its Content-Encoding */
	bool cacheable; /* the tab may keep it for later pages */
} Answer;

typedef enum {
	RESOURCE_SCRIPT,
	RESOURCE_STYLE,
	RESOURCE_DATA,
	RESOURCE_EVENTS,
	RESOURCE_FRAME
} ResourceType;

/* Valid only during the call that gets it. */
typedef struct {
	const char *id;
	ResourceType type;
	const Url *url;
	Str method, headers, content_type, data;
} BrowserRequest;

typedef enum {
	VISIT_RENDERED,
	VISIT_REDIRECTED,
	VISIT_TOO_LARGE,
	VISIT_FAILED,     /* the page crashed or hung the tab */
	VISIT_LOST,       /* the tab failed before it had the page, which should get another */
	VISIT_NO_BROWSER, /* the browser itself does not answer */
} VisitEnd;

/* Valid only during the call that gets it. */
typedef struct {
	VisitEnd end;
	bool settled;
	Str html;
	Str url;         /* where the page now says it is, or where it wants to go */
	Str cookies;     /* those that it set or removed, as lines of a Netscape cookie file */
	const char *why; /* of a failure */
} Rendering;

typedef struct {
	const Url *url;
	Answer document;
	bool keeps_cookies;
	Str cookies; /* to start with, as lines of a Netscape cookie file */

	/* Each of these is passed `owner`. None may close the tab. */
	void *owner;
	/* The owner ends it with request_answer or request_refuse, now or later. */
	void (*on_request)(void *owner, const BrowserRequest *request);
	/* The page's time is up, and it is about to be taken as it stands. */
	void (*on_overdue)(void *owner);
	/* Requests that are still open need no answer after this. */
	void (*on_end)(void *owner, const Rendering *rendering);
} Visit;

#endif
