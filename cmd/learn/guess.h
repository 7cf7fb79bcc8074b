/* Rules that might give a value. Each has a cost, which is low if it should hold on other pages. */
#ifndef SWIM_GUESS_H
#define SWIM_GUESS_H

#include "learn/example.h"

typedef struct {
	OptionId kind;
	char *selector; /* NULL if there is no guess */
	char *cut;      /* or NULL */
	double cost;
	bool by_position; /* a last resort, which is tried whatever else has been */
} Guess;

typedef ARRAY(Guess) Guesses;

/* The nodes that an item's fields are read from: its element, and perhaps the sibling after it. */
typedef struct {
	uint32_t node, end;
} Extent;

/* Adds guesses for a spot. `name` is the field's, which a class may have too. */
void guesses_add(Guesses *guesses, TrialPage *trial, const Spot *spot, Str name, Extent item);
/* Adds them for the example's best spots within the item. */
void guesses_add_all(Guesses *guesses, TrialPage *trial, const Example *example, Extent item);

/* What a rule's results add to its cost; INFINITY if they are wrong. */
typedef double Judge(void *context, Rule *rule);
/* Returns the guess with the least cost in all, for the caller to free, and frees the rest. */
Guess guesses_choose(Guesses *guesses, TrialPage *trial, Judge *judge, void *context);

/* Either way, the caller calls rule_free. */
bool guess_compile(const Guess *guess, Rule *rule);
/* Adds it to the options, with any --cut. `name` is empty for --visit and --detail. */
void guess_add_option(const Guess *guess, Str name, Options *options);
void guess_free(Guess *guess);
/* Appends a name, or what goes between quotes, as CSS. No shell, cron or terminal acts on it. */
void css_add_escaped(Buf *out, Str text, bool quoted);

#endif
