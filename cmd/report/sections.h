/* The report's tables: what each is called, what it advises, and how it shows its findings. */
#ifndef SWIM_SECTIONS_H
#define SWIM_SECTIONS_H

#include "report/audit.h"

typedef enum { ERROR, WARNING, NOTE } Severity;

/* How a field is shown. */
typedef enum {
	AS_LINK = 1,
	AS_ROUTE, /* a link, and below it the finding's target */
	AS_PATH,  /* URLs that spaces separate */
	AS_WORDS,
	AS_CAUSE,
	AS_SECONDS,
	AS_BYTES,
} CellStyle;

typedef struct {
	CellStyle style; /* 0 for no cell */
	FindingField field;
	const char *label;
} Cell;

typedef struct {
	FindingKind kind;
	Severity severity;
	const char *title, *noun, *advice;
	Cell group;     /* if it has one, findings that share this field go together */
	Cell cells[3];  /* of each finding */
	bool is_digest; /* a second view of the next one's findings, to show if any share a group */
} Section;

/* In the order of the report. The last has no title. */
extern const Section sections[];

/* A status or a reason in a few plain words, or NULL. */
const char *cause_in_words(Str cause);

#endif
