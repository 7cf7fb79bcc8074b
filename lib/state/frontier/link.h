/* A URL on its way into a run, and what a link record asks for it. */
#ifndef SWIM_LINK_H
#define SWIM_LINK_H

#include "record/record.h"
#include "url/url.h"

/* What a POST sends. A GET when zeroed. */
typedef struct {
	bool is;
	Str data, type;
} Post;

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
	Buf rel, handler, args, meta, data, type;
} LinkText;

/* Takes the handler, arguments and META of a link record that has passed finding_check. */
void new_url_from_link(NewUrl *found, const Record *link, LinkText *text);
/* Takes a POST from the keys of any record's META, if it has them. */
void post_from_meta(Post *post, Str meta, LinkText *text);
/* Appends a POST's keys to a META. */
void post_to_meta(Buf *meta, Post post);
void link_text_free(LinkText *text);

#endif
