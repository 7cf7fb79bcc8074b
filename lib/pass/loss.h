/*
 * Whether a pass has lost too much. All of the rule is loss_decide, which reads no database.
 * tests/unit/loss.c is its table.
 */
#ifndef SWIM_LOSS_H
#define SWIM_LOSS_H

#include "base/mem.h"

#include <stdbool.h>
#include <stdint.h>

/* In the last good pass, without what a changed job leaves out; and in this one. */
typedef struct {
	int64_t before, now;
} Figures;

typedef struct SiteFacts {
	int64_t id;
	Figures pages; /* good ones: a stale page had a good version before, and is not good now */
	int64_t moved; /* pages that now redirect to a good page on another site */
	char *cause;   /* of one page that is lost, or NULL */
	bool is_lost;  /* set by loss_decide */
	const struct SiteFacts
		*heir; /* where one of those pages is now, with its old title; or NULL */
} SiteFacts;

/* A kind of item, or one field of it. */
typedef struct {
	char *kind, *field; /* the field is NULL for the kind itself */
	int64_t part;       /* which of the pages of --detail has it; 0 for the first */
	Figures items, values;
	Figures rows; /* the items of its first part, since a later one with no value is no item */
	bool rule_changed; /* the rules that give it have been edited */
	bool has_own_rule; /* an option names the field */
} ItemFacts;

typedef struct {
	double max_loss; /* in percent */
	Figures pages;
	ARRAY(SiteFacts *) sites;
	Figures items;
	bool had_items; /* also among those that the job leaves out */
	bool rules_changed;
	ARRAY(ItemFacts *) kinds;
} Facts;

typedef enum {
	NO_LOSS,
	LOST_PAGES,
	LOST_SITES, /* the pass stands, once those sites are stale */
	LOST_ITEMS,
	LOST_KIND,
	LOST_FIELD,
} LossKind;

typedef struct {
	LossKind kind;
	Figures figures;
	const ItemFacts *of; /* for a kind or a field */
} Loss;

/* Once the sites that are lost have been made stale, `sites_are_stale` lets it go on to the items.
 */
Loss loss_decide(const Facts *facts, bool sites_are_stale);
bool loss_exceeds(const Facts *facts, Figures figures);
/* Whether a field has lost its last value, or was usual and is now empty in several items. */
bool loss_is_notable(const ItemFacts *field);

#endif
