/* A page on its way through a tab: what goes in, what it asks for, and what comes out. */
#ifndef SWIM_VISIT_H
#define SWIM_VISIT_H

#include "record/post.h"
#include "render/steps.h"
#include "render/storage_state.h"

typedef struct Tab Tab;

/* What holds for every page. */
typedef struct {
	const Options *options;
	Steps steps;
	StorageState storage;
} TabSettings;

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
	RESOURCE_FRAME,
	RESOURCE_IMAGE,    /* or a font */
	RESOURCE_PREFETCH, /* what a page that the reader might go to next would need */
	RESOURCE_RELOAD,   /* the page itself, once more */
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

/* Why a page may lack content: the values of `incomplete` in swim-records(5). */
typedef enum {
	GAP_CLICKS = 1 << 0,
	GAP_SCROLLS = 1 << 1,
	GAP_TIME = 1 << 2,
	GAP_NAVIGATION = 1 << 3,
	GAP_OUTAGE = 1 << 4,
	GAP_DATA = 1 << 5,
	GAP_CAPTURE = 1 << 6,
	GAP_SCREENSHOT = 1 << 7,
} Gap;

/* Valid only during the call that gets it. */
typedef struct {
	VisitEnd end;
	bool settled;
	unsigned gaps;
	Str unmatched; /* selectors, with a NUL after each */
	Str eval_error;
	Str html, screenshot;
	Str url;         /* where a script has moved the page, or wants it to go; else empty */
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
	/* Whether an image or a font is to be fetched. If not, an image loads as one blank pixel.
	 */
	bool (*wants_image)(void *owner, const Url *url);
	/* A click or a script would have left the page for this one. */
	void (*on_link)(void *owner, const Url *url, Post post);
	/* The page's time is up, and it is about to be taken as it stands. */
	void (*on_overdue)(void *owner);
	/* Requests that are still open need no answer after this. */
	void (*on_end)(void *owner, const Rendering *rendering);
} Visit;

#endif
