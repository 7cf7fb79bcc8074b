/* The report's tables: what each is called, what it advises, and how it shows its findings. */
#ifndef SWIM_SECTIONS_H
#define SWIM_SECTIONS_H

#include "report/audit.h"

typedef enum { ERROR, WARNING, NOTE, GOOD } Severity;

/* How a field is shown. */
typedef enum {
	AS_LINK = 1,
	AS_HOLDER, /* a link, or nothing */
	AS_TARGET, /* where a link ends, and what is wrong there */
	AS_DETOUR, /* a link, if it redirects */
	AS_PATH,   /* URLs that spaces separate, as steps */
	AS_LIST,   /* URLs that spaces separate */
	AS_KIND,   /* the name of a finding */
	AS_WORDS,
	AS_CAUSE,
	AS_SECONDS, /* from here on, they are aligned as figures */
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
	Cell group;    /* if it has one, findings that share this field go together */
	Cell cells[3]; /* of each finding */
} Section;

/* In the order of the report. The last has no title. */
extern const Section sections[];
/* What is new and what is fixed, which lead the report after a second pass. */
extern const Section changes[2];

/* A status or a reason in a few plain words, or NULL. */
const char *cause_in_words(Str cause);

#endif
