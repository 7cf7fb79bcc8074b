/* Going to a page as a browser does, one request at a time. Each function dies if it fails. */
#ifndef SWIM_VISIT_H
#define SWIM_VISIT_H

#include "fetch/fetcher.h"
#include "html/document.h"
#include "login/submission.h"

typedef struct {
	const Options *options;
	Fetcher *fetcher;
	Url typed;
} Visitor;

/* Where a visit ended. Empty when zeroed. */
typedef struct {
	Url url;
	char *place; /* the URL for messages: without its query, which may hold a secret */
	int status;
	Buf type, headers, body;
	Document document;
	xmlDoc *tree; /* NULL unless it is HTML */
	Forms forms;
} LoginVisit;

/* Fetches the typed URL, through its redirects. */
void visit_typed(Visitor *visitor, LoginVisit *visit);
/* Sends a form of the page `from`, and follows the redirects. */
void visit_submit(Visitor *visitor, LoginVisit *visit, const Url *from,
		  const Submission *submission);
void visit_free(LoginVisit *visit);

/* Dies unless a form that was served by `from` may send its password to `to`. */
void visitor_check_target(const Visitor *visitor, const Url *from, const Url *to);

#endif
