/* What swim-report has found out about a run. */
#ifndef SWIM_AUDIT_H
#define SWIM_AUDIT_H

#include "query/summary.h"

typedef enum {
	FOUND_BROKEN,
	FOUND_ANCHOR,
	FOUND_LOOP,
	FOUND_CHAIN,
	FOUND_MISSING_TITLE,
	FOUND_DUPLICATE_TITLE,
	FOUND_DUPLICATE_CONTENT,
	FOUND_SITEMAP_ONLY,
	FOUND_UNCHECKED,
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
	char *field[FIELD_COUNT];
} AuditFinding;

typedef ARRAY(AuditFinding) Findings;

typedef struct {
	char *label;
	int64_t count;
} Bar;

typedef ARRAY(Bar) Bars;

/* Empty when zeroed. */
typedef struct {
	char *run, *seed; /* the run's name, and its first seed or NULL */
	Summary summary;
	Millis began, ended;
	int64_t pages, unread; /* HTML pages, and those of them whose bodies are not at hand */
	int64_t outside;       /* URLs that were skipped for their scope, and so not checked */
	bool has_sitemap;
	Millis median_time;
	Bars statuses, types, depths, times;
	Findings findings[FOUND_KINDS];
} Audit;

extern const char *const finding_names[FOUND_KINDS];

/* A finding's fields, before they are copied. Any may be left empty. */
typedef struct {
	Str url, detail, page, text, target;
} FindingText;

void audit_add(Audit *audit, FindingKind kind, FindingText found);
void audit_free(Audit *audit);

#endif
