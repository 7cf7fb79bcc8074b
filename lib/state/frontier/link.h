/* A URL on its way into a run, and what a link record asks for it. */
#ifndef SWIM_LINK_H
#define SWIM_LINK_H

#include "record/post.h"
#include "record/record.h"
#include "url/url.h"

typedef struct {
	Url *url; /* loses the parameters that the run strips */
	Str rel, handler, args, meta;
	Post post;
	int64_t parent, depth, hops, priority, tries;
	bool seed, check_only, has_priority, requisite, logout;
	bool again; /* the page that links to it is being extracted again */
} NewUrl;

/* Holds the strings of a NewUrl. Empty when zeroed. */
typedef struct {
	Buf rel, handler, args, meta;
	PostText post;
} LinkText;

/* Takes the handler, arguments and META of a link record that has passed finding_check. */
void new_url_from_link(NewUrl *found, const Record *link, LinkText *text);
void link_text_free(LinkText *text);

#endif
