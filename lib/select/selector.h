/* A CSS selector, parsed into steps. match.h takes them on a page. */
#ifndef SWIM_SELECTOR_H
#define SWIM_SELECTOR_H

#include "base/buf.h"

typedef enum {
	STEP_MOVE,  /* by the combinator in `sign`, which is a space for descendants */
	STEP_COMMA, /* ends a member of a list. Each member starts with a move */
	/* The rest test the elements that have been reached. */
	STEP_TYPE,      /* `name` */
	STEP_ATTRIBUTE, /* `name`; and `value` by the operator that starts with `sign`, if any */
	STEP_CONTAINS,  /* `value` */
	STEP_ROOT,
	STEP_EMPTY,
	STEP_POSITION, /* An+B among the siblings that have `name`, or among all if that is empty */
	STEP_IS,       /* `inner`, as for the next two */
	STEP_NOT,
	STEP_HAS,
} StepKind;

typedef enum { EXACT_CASE, ANY_CASE, ANY_CASE_IN_HTML } CaseRule;

typedef struct {
	ARRAY(struct SelectorStep) steps;
	size_t serial; /* no other selector has it, so a page can keep the matches under it */
} Selector;

typedef struct SelectorStep {
	StepKind kind;
	char sign;
	Buf name, value;
	CaseRule case_rule;
	int64_t a, b;
	bool from_end;
	Selector inner; /* of a position, it has only a serial */
} SelectorStep;

/* A selector with swim's additions. With no steps, it gives the node that it starts from. */
typedef struct {
	Selector elements;
	bool relative; /* it starts with a combinator */
	Buf attribute; /* what follows @, if anything */
} Css;

/* Refuses by name what is not supported. Either way, the caller frees `css`. */
bool css_parse(Css *css, Str text);
void css_free(Css *css);

#endif
