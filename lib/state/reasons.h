/* The reasons for a URL's state. Each is declared once, in reasons.def. */
#ifndef SWIM_REASONS_H
#define SWIM_REASONS_H

#include "state/db.h"
#include "state/state.h"

typedef enum {
	NO_REASON,
#define REASON(id, ...) WHY_##id,
#include "state/reasons.def"
#undef REASON
	REASON_COUNT
} Reason;

typedef enum {
	BY_RULE = 1 << 0,       /* an option of the run rules the URL out */
	BY_FETCHER = 1 << 1,    /* only asking for the URL again can change it */
	NOT_FOUND_NOW = 1 << 2, /* nothing has led to the URL in this pass */
	OF_NETWORK = 1 << 3,    /* an outage on the way to the server can cause it */
	WITHHELD = 1 << 4,      /* the pass did not believe its answer */
} ReasonTrait;

/* Empty for NO_REASON. */
Str reason_word(Reason reason);
/* These take a word. One that is not in the table has no trait and no plain words. */
bool reason_has(Str word, unsigned traits);
const char *reason_in_words(Str word);
/* 404 for http-404. 0 for a reason that is no status. */
int reason_status(Str word);

static inline bool reason_is(Str word, Reason reason)
{
	return str_eq(word, reason_word(reason));
}

/* As a parameter of a statement. */
static inline SqlValue Why(Reason reason)
{
	return Text(reason_word(reason));
}

/* Gives SQL a function for each trait, such as by_fetcher(reason). */
bool reasons_attach(Db *db);

#endif
