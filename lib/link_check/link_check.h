/* Finds the links that are broken or could not be checked, and the pages that hold them. */
#ifndef SWIM_LINK_CHECK_H
#define SWIM_LINK_CHECK_H

#include "html/document.h"
#include "link_check/allowances.h"
#include "link_check/link_map.h"

typedef struct {
	const char *cause; /* a status, an error such as dns, or "anchor"; the LinkMap may own it */
	char *target;      /* the URL that failed */
	char *page;        /* one that links to it; empty for a seed */
	char *link;        /* the URL that the page gives, which may redirect to the target */
	char *text;
	uint32_t line, offset; /* of the link in the page, from 1; 0 if they are not known */
	bool unchecked;
	bool external; /* the target is outside the site */
} BadLink;

typedef ARRAY(BadLink) BadLinks;

/* Set the first group and zero the rest. */
typedef struct {
	bool anchors;    /* also check fragments */
	bool texts;      /* find the text of each bad link */
	bool every_page; /* set each Target.linked_by, even if there is nothing wrong to look for */
	Allowances *allowances; /* or NULL */
	/* If set, it gives the body of a page that was stored without one. */
	bool (*read_body)(const void *reader, Str url, Buf *body);
	const void *reader;
	/*
	 * If set, it takes the bad links of each page that has any, in the order of the pages'
	 * URLs, and `bad` stays empty. A link is then listed each time that it stands in a page,
	 * with its line.
	 */
	void (*take_page)(void *taker, BadLinks *links);
	void *taker;
	void (*show_progress)(const char *job, size_t done, size_t total);

	BadLinks bad;    /* sorted by target, page and link; the caller frees them */
	int64_t allowed; /* targets that would be bad without the allowances */
	int64_t unread;  /* pages whose fragments are unknown, for want of their bodies */
} LinkCheck;

void link_check_run(LinkCheck *check, LinkMap *map, Rows *rows);
void bad_links_free(BadLinks *links);
/* Says on stderr what a user can do about the unchecked links, if anything. */
void link_check_advise(const LinkMap *map);

/* Decodes a stored page, whose body is given. */
void stored_document(Document *document, const StoredPage *page, Str body);

#endif
