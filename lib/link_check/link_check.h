/* Finds the links that are broken or could not be checked, and the pages that hold them. */
#ifndef SWIM_LINK_CHECK_H
#define SWIM_LINK_CHECK_H

#include "html/document.h"
#include "link_check/bad_links.h"
#include "link_check/link_map.h"

/* Set the first group and zero the rest. */
typedef struct {
	bool anchors;    /* also check fragments */
	bool texts;      /* find the text of each bad link */
	bool canonicals; /* also check canonical URLs */
	bool moves;      /* for take_page: also list the links that have moved */
	bool every_page; /* set each `linked_by`, even if there is nothing wrong to look for */
	Allowances *allowances; /* or NULL */
	/* If set, it gives the body of a page that was stored without one. */
	bool (*read_body)(void *context, Str url, Buf *body);
	/*
	 * Set one of these two. The first takes each bad link once, in the order of target, page
	 * and link. The second takes the links of one page at a time, in the order of the pages'
	 * URLs. A link is then listed each time that it stands in its page, with its line.
	 */
	void (*take_link)(void *context, const BadLink *link);
	void (*take_page)(void *context, BadLink *links, size_t count);
	void *context;
	void (*show_progress)(const char *job, size_t done, size_t total);

	int64_t allowed;         /* targets that would be bad without the allowances */
	int64_t unread;          /* pages whose fragments are unknown, for want of their bodies */
	int64_t other_fragments; /* targets with fragments that are no anchors, such as routes */
} LinkCheck;

/* Fails if the links cannot be sorted in a temporary file. */
bool link_check_run(LinkCheck *check, LinkMap *map, Rows *rows);
/* Says on stderr what a user can do about the unchecked links, if anything. */
void link_check_advise(const LinkMap *map);

/* Decodes a stored page, whose body is given. */
void stored_document(Document *document, const StoredPage *page, Str body);

#endif
