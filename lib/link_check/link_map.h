/* What became of each URL of a run, and where its redirects lead: all that a link check needs. */
#ifndef SWIM_LINK_MAP_H
#define SWIM_LINK_MAP_H

#include "base/map.h"
#include "query/rows.h"

/* One request. Its URL stays in the database, so that a large crawl fits in memory. */
typedef struct Target {
	int64_t id;
	const char *cause;        /* why a link to it is broken or unchecked, or NULL */
	const char *fragment;     /* the last that a Location gives on the way to `end`, or NULL */
	struct Target *next;      /* where it redirects */
	struct Target *end;       /* where that leads in the end, or first goes wrong; or itself */
	struct Target *linked_by; /* the first page that links to it, once the links are checked */
	int64_t next_id;
	uint32_t hops;     /* from here to `end` */
	bool unchecked;    /* its cause does not show that it is broken */
	bool given;        /* as a seed or by robots.txt, so that no page need link to it */
	bool loops;        /* it is on a circle of redirects */
	bool wants_cookie; /* it redirects, and sets a cookie that was not kept */
	bool has_findings; /* its page was extracted */
	bool external;     /* it is outside the site */
	bool answered;     /* a request for it is done */

	/* For swim-report: */
	bool is_page;                    /* it is HTML, and of the site */
	bool was_read;                   /* its body was at hand */
	bool is_start, is_home, visited; /* for the walk that counts clicks */
	bool noindex, in_sitemap;
} Target;

/* Empty when zeroed. */
typedef struct {
	Target *at; /* by id */
	size_t n, room;
	Map texts; /* owns the causes and fragments */
	bool has_faults, has_fragments;
	bool wants_cookies; /* some Target has CAUSE_COOKIES */
	bool lacks_issuer;  /* some certificate was signed by an unknown one */
} LinkMap;

/* Adds a request, in the order of rows_next. `page` is zeroed if it has none. */
void link_map_add(LinkMap *map, Rows *rows, const Row *row, const StoredPage *page);
/* Follows the redirects. Call it after the last is added. */
void link_map_finish(LinkMap *map);
/* NULL for a request that was added to the run since. */
Target *link_map_find(const LinkMap *map, int64_t id);
void link_map_free(LinkMap *map);

/* The rel of a seed that swim-check made of a file. The file may be gone by the next pass. */
#define REL_FILE "file"

/* The cause of a circle of redirects that a browser, with its cookies, would probably leave. */
#define CAUSE_COOKIES "cookies"

#endif
