/* What became of each URL of a run, and where its redirects lead: all that a link check needs. */
#ifndef SWIM_LINK_MAP_H
#define SWIM_LINK_MAP_H

#include "base/map.h"
#include "query/rows.h"

typedef struct Target Target;

/* Where a request leads on to. */
typedef struct {
	int64_t next_id;
	Target *next;
	Target *end;          /* where that leads in the end, or first goes wrong */
	Target *linked_by;    /* the first page that links to it, once the links are checked */
	const char *fragment; /* the last that a Location gives on the way to `end`, or NULL */
	uint32_t hops;        /* from here to `end` */
	bool permanent;       /* a 301, a 308 or a refresh */
	bool refreshes;       /* it is a page that does the job of a redirect */
	bool loops;           /* it is on a circle of redirects */
	bool wants_cookie;    /* it sets a cookie that was not kept */
} Redirect;

/* One request. It is small, and its URL stays in the database, so that millions fit in memory. */
struct Target {
	int64_t id;
	const char *cause;     /* why a link to it is broken or unchecked, or NULL */
	Redirect *redirect;    /* or NULL */
	bool unchecked : 1;    /* its cause does not show that it is broken */
	bool given : 1;        /* as a seed or by robots.txt, so that no page need link to it */
	bool has_findings : 1; /* its page was extracted */
	bool external : 1;     /* it is outside the site */
	bool answered : 1;     /* a request for it is done */
	bool outside_base : 1; /* for the caller to set: it is beside a folder, on the same host */
	bool listed : 1;       /* a link to it has been found bad */

	/* For swim-report: */
	bool is_page : 1;                            /* it is HTML, and of the site */
	bool was_read : 1;                           /* its body was at hand */
	bool is_start : 1, is_home : 1, visited : 1; /* for the walk that counts clicks */
	bool noindex : 1, in_sitemap : 1;
};

static inline Target *target_next(const Target *target)
{
	return target->redirect ? target->redirect->next : NULL;
}

/* Where its redirects end, or else the target itself. */
static inline const Target *target_end(const Target *target)
{
	return target_next(target) ? target->redirect->end : target;
}

/* Empty when zeroed. */
typedef struct {
	Target *at; /* by id */
	size_t n, room;
	Map texts; /* owns the causes and fragments */
	bool has_faults, has_fragments;
	bool wants_cookies; /* some Target has CAUSE_COOKIES */
	bool lacks_issuer;  /* some certificate was signed by an unknown one */
} LinkMap;

/*
 * Adds a request, in the order of rows_next. `page` is zeroed if it has none. The Target is valid
 * until the next call.
 */
Target *link_map_add(LinkMap *map, Rows *rows, const Row *row, const StoredPage *page);
/* Follows the redirects. Call it after the last is added. */
void link_map_finish(LinkMap *map);
/* NULL for a request that was added to the run since. */
Target *link_map_find(const LinkMap *map, int64_t id);
void link_map_free(LinkMap *map);

/* Whether the page was made from a Markdown file, by --repository. */
bool page_is_markdown(const StoredPage *page);

/* Where swim-check puts a folder whose host is not known. No such host can exist (RFC 6761, 6.4).
 */
#define NO_HOST "https://site.invalid"
/* The rel of a seed that swim-check made of a file. The file may be gone by the next pass. */
#define REL_FILE "file"

/* The cause of a circle of redirects that a browser, with its cookies, would probably leave. */
#define CAUSE_COOKIES "cookies"

#endif
