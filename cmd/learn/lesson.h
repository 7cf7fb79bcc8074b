/* Learning the rules that give some values on one page: an item, its fields, and the next page. */
#ifndef SWIM_LESSON_H
#define SWIM_LESSON_H

#include "learn/guess.h"

typedef ARRAY(Example) Examples;

typedef struct {
	Guess item;     /* "." for the whole page */
	Guesses fields; /* one for each example; it has no selector if none gives the value */
} Lesson;

/* Each example must have a spot. `only_rows` passes over the signs that they are the page's own. */
Lesson lesson_learn(TrialPage *trial, const Examples *examples, bool only_rows);
void lesson_free(Lesson *lesson);
/* An item's element, with the sibling after it if that has a spot and the element has none. */
Extent extent_for(const TrialPage *trial, uint32_t item, const Example *example);
/* A --visit for the link to a listing's next page. It has no selector if there is none. */
Guess next_page_learn(TrialPage *trial);

#endif
