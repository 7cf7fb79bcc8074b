/* Runs the selectors of rules on one page, and reads the values that they match. */
#ifndef SWIM_SELECTION_H
#define SWIM_SELECTION_H

#include "extract/page.h"
#include "extract/rules/node_text.h"
#include "extract/rules/rules.h"

/* A page that selectors run on. Set `page`, zero the rest, and call selection_free. */
typedef struct {
	Page *page;
	bool parsed;
	QueryPage queries;
	QueryResult found; /* by selection_read */
	NodeReader reader;
	Buf json, args;
} Selection;

/* Builds the tree when it is first needed. False if the page has none. */
bool selection_has_tree(Selection *selection);
void selection_free(Selection *selection);

/* False once the page has failed, as it does if the selectors have read too much of it. */
bool selection_can_go_on(Selection *selection);
/* Runs the rule's selector. If that fails, `result` is empty and the page has failed. */
void selection_run(Selection *selection, const Rule *rule, Hit from, QueryResult *result);
/* Whether the node is struck out or is named as an old price, or lies in an element that is. */
bool selection_is_struck(Selection *selection, uint32_t node);
/* Sets the rule's `values` to what it finds from that node: text, markup, JSON or URLs. */
void selection_read(Selection *selection, Rule *rule, Hit from);

#endif
