/* Going to a page as a browser does, one request at a time. Each function dies if it fails. */
#ifndef SWIM_NAVIGATION_H
#define SWIM_NAVIGATION_H

#include "fetch/fetcher.h"
#include "html/document.h"
#include "login/submission.h"
#include "select/query.h"

typedef struct {
	const Options *options;
	Fetcher *fetcher;
	Url typed;
} Navigator;

/* The page at the end of any redirects. Empty when zeroed. */
typedef struct {
	Url url;
	char *shown_url; /* for messages: it lacks the query, which may hold a secret */
	int status;
	Buf type, headers, body;
	Document document;
	Dom dom;
	QueryPage queries;
	xmlDoc *tree; /* NULL unless it is HTML */
	Forms forms;
} LoginPage;

/* Fetches the typed URL, through its redirects. */
void navigate_to_login(Navigator *navigator, LoginPage *page);
/* Sends a form of the page `from`, and follows the redirects. */
void navigate_by_form(Navigator *navigator, LoginPage *page, const Url *from,
		      const Submission *submission);
void login_page_free(LoginPage *page);

/* Dies unless a form that was served by `from` may send its password to `to`. */
void check_form_target(const Navigator *navigator, const Url *from, const Url *to);

#endif
