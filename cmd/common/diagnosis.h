/* What the META of extracted pages says of the rules, and of why a result may be poor. */
#ifndef SWIM_DIAGNOSIS_H
#define SWIM_DIAGNOSIS_H

#include "extract/rules/matches.h"

enum { MOST_GAP_KINDS = 16 };

/* A selector of --wait-for or --click. */
typedef struct {
	const Given *option;
	int64_t unmatched; /* pages */
} SelectorCount;

typedef struct {
	Matches matches;
	int64_t nofollow, miscoded, script_shells; /* pages */
	int64_t gaps[MOST_GAP_KINDS];              /* pages, for each kind in diagnosis.c */
	ARRAY(SelectorCount) selectors;
	Buf failed_request; /* the first */
} Diagnosis;

/* It points into the options. */
Diagnosis diagnosis_start(const Options *options);
void diagnosis_add_page(Diagnosis *diagnosis, Str meta);
void diagnosis_free(Diagnosis *diagnosis);

/* These write to stderr. The first gives a line for every rule. */
void diagnosis_say_matches(const Diagnosis *diagnosis);
/* Until a run is `finished`, it is no news that a rule has not been tried. */
void diagnosis_say_unmatched(const Diagnosis *diagnosis, bool finished);
/* Counts the pages that may lack content. This is said even under -q. */
void diagnosis_say_incomplete(const Diagnosis *diagnosis);
/* Names the options that would help. */
void diagnosis_say_notes(const Diagnosis *diagnosis, const Options *options);

#endif
