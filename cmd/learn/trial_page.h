/* A page on which one rule after another is tried, by the code that swim-extract runs. */
#ifndef SWIM_TRIAL_PAGE_H
#define SWIM_TRIAL_PAGE_H

#include "extract/rules/selection.h"

/* It must not move while it is open. */
typedef struct {
	Buf line; /* its record */
	Page page;
	Selection selection;
	size_t work;      /* of all the rules so far, in the steps of select/match.h */
	Buf folded;       /* its text, as text_fold writes it */
	uint32_t *starts; /* of each node in that, and then its length */
	bool *aside;      /* of each node: it is hidden, struck out or in a menu */
} TrialPage;

/* Takes a page record. False if the page has no tree; either way the caller closes it. */
bool trial_open(TrialPage *trial, Str line, const Options *options);
void trial_close(TrialPage *trial);

/* Appends text without its spaces, capitals and curly quotes, which a person may type otherwise. */
void text_fold(Buf *out, Str text);
/* A node's part of `folded`. */
Str trial_text(const TrialPage *trial, uint32_t node);

/* Sets the rule's values to what it finds from that node, and returns how many are not empty. */
size_t trial_read(TrialPage *trial, Rule *rule, uint32_t from);
/* What an item's selector matches. The caller frees `at`. */
Hits trial_match(TrialPage *trial, const Rule *item);
/* Frees what the page keeps of the rules so far, so that the next has swim-extract's limits anew.
 */
void trial_forget(TrialPage *trial);

static inline const DomNode *trial_node(const TrialPage *trial, uint32_t index)
{
	return &trial->page.dom.nodes.at[index];
}

#endif
