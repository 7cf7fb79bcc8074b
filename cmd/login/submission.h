/* The request that a form makes (HTML Standard, 4.10.22). */
#ifndef SWIM_SUBMISSION_H
#define SWIM_SUBMISSION_H

#include "login/entries.h"
#include "url/url.h"

/* Empty when zeroed. */
typedef struct {
	Url url;
	bool post;
	Str enctype;
	const char *charset;
	Buf data, content_type;
} Submission;

/* Reads where and how the form is sent. `charset` is its page's, or NULL for UTF-8. */
bool submission_start(Submission *submission, const Form *form, const FieldValues *settings,
		      const Url *page, const char *charset);
/* Puts the entries in its data or, for a GET, in its URL. */
void submission_fill(Submission *submission, const Entries *entries);
void submission_free(Submission *submission);

#endif
