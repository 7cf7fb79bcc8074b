/* What a POST sends. A request is a GET or a POST: swim knows no other method. */
#ifndef SWIM_POST_H
#define SWIM_POST_H

#include "base/buf.h"

/* A GET when zeroed. It owns nothing. */
typedef struct {
	bool is;
	Str data;
	Str type; /* empty for application/x-www-form-urlencoded */
} Post;

/* Holds the text that a Post points to. Empty when zeroed. */
typedef struct {
	Buf data, type;
} PostText;

/*
 * Makes a Post, with its text copied to `text`. With no method, data means POST. Fails for another
 * method, a GET with data, or a type that is more than a header's value. The cause is worded to
 * follow "has".
 */
bool post_make(Post *post, Str method, Str data, Str type, PostText *text);
/* As post_make, from the keys `method`, `data` and `content-type`. */
bool post_from_meta(Post *post, Str meta, PostText *text);
/* Appends those keys to a META, unless it is a GET. */
void post_to_meta(Buf *meta, Post post);
void post_text_free(PostText *text);

#endif
