/* What a link record asks for its URL. */
#ifndef SWIM_LINK_H
#define SWIM_LINK_H

#include "record/record.h"
#include "state/request.h"

/* Holds the strings of a NewUrl. Empty when zeroed. */
typedef struct {
	Buf rel, handler, args, meta;
	PostText post;
} LinkText;

/* Takes the handler, arguments and META of a link record that has passed finding_check. */
void new_url_from_link(NewUrl *found, const Record *link, LinkText *text);
void link_text_free(LinkText *text);

#endif
