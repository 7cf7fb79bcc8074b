/* What a page says, or shows, of the kind of page that it is. */
#ifndef SWIM_GENRE_H
#define SWIM_GENRE_H

#include "html/dom.h"

typedef enum {
	OTHER_PAGE,
	STORY,  /* news or a blog's post, with much beside its text that is no part of it */
	MANUAL, /* a document, of which everything but the navigation is content */
} GenreKind;

typedef struct {
	GenreKind kind;
	bool is_article, is_product; /* by its own word */
	bool is_forum;               /* by that, or by its links */
	bool is_dated;               /* it says when it was published */
	Str title, description;      /* as in the source */
	float metas;                 /* how many of these elements it has */
	float script_size;           /* of the scripts that it holds, in bytes */
} Genre;

Genre genre_of(const Dom *dom);

#endif
