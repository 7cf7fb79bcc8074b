/* What swim-report has found out about a run. */
#ifndef SWIM_AUDIT_H
#define SWIM_AUDIT_H

#include "query/freshness.h"
#include "query/passes.h"
#include "query/summary.h"
#include "state/db.h"

typedef enum {
	FOUND_NEW, /* these two repeat the findings that differ from those of the pass before */
	FOUND_FIXED,
	FOUND_BROKEN,
	FOUND_ANCHOR,
	FOUND_LOOP,
	FOUND_CHAIN,
	FOUND_MISSING_TITLE,
	FOUND_DUPLICATE_TITLE,
	FOUND_DUPLICATE_CONTENT,
	FOUND_SITEMAP_ONLY,
	FOUND_MISSING_DESCRIPTION,
	FOUND_DUPLICATE_DESCRIPTION,
	FOUND_MISSING_H1,
	FOUND_MISSING_ALT,
	FOUND_BAD_CANONICAL,
	FOUND_NOINDEX,
	FOUND_HREFLANG,
	FOUND_MIXED_CONTENT,
	FOUND_UNCHECKED, /* from here on, they are not faults */
	FOUND_SLOW,
	FOUND_LARGE,
	FOUND_SKIPPED,
	FOUND_KINDS
} FindingKind;

/* The columns of the TSV, after the kind. swim-report(1) says what each holds. */
typedef enum {
	FIELD_URL,
	FIELD_DETAIL,
	FIELD_PAGE,
	FIELD_TEXT,
	FIELD_TARGET,
	FIELD_COUNT
} FindingField;

typedef struct {
	Str field[FIELD_COUNT];
} AuditFinding;

typedef struct {
	char *label;
	int64_t count;
} Bar;

typedef ARRAY(Bar) Bars;

/* Set the first two and zero the rest. */
typedef struct {
	Db *db;           /* from audit_open. A large site's findings would not fit in memory. */
	bool earlier;     /* it is of the pass before, and shares the database */
	char *run, *seed; /* the run's name, and its first seed or NULL */
	char *folder; /* the name of the one that swim-check has read, if it has no host; or NULL */
	Summary summary;
	Freshness freshness;
	Passes passes;
	Millis began, ended;
	int64_t pages, unread;      /* HTML pages, and those of them whose bodies are not at hand */
	int64_t outside;            /* URLs that were skipped for their scope, and so not checked */
	int64_t unknown_canonicals; /* pages whose canonical URL was not fetched */
	bool has_sitemap, has_https, has_translations;
	bool has_assets; /* the crawl requested images, scripts and styles */
	bool compared;   /* with the pass before */
	Millis median_time;
	Bars statuses, types, depths, times;
	int64_t found[FOUND_KINDS];
} Audit;

extern const char *const finding_names[FOUND_KINDS];

/* A finding's fields, before they are copied. Any may be left empty. */
typedef struct {
	Str url, detail, page, text, target;
} FindingText;

/* Opens a temporary database with the tables that audit.c describes. */
bool audit_open(Db *db);
void audit_add(Audit *audit, FindingKind kind, FindingText found);
/* A query for the findings of one kind, in the order in which they were added. */
sqlite3_stmt *audit_list(const Audit *audit, FindingKind kind);
/* The finding in the first columns of a row. It is good until the next row. */
AuditFinding audit_finding(sqlite3_stmt *row);
/* Adds what is new since the earlier audit in its database, and what is fixed. */
void audit_compare(Audit *audit);
void audit_free(Audit *audit);

#endif
