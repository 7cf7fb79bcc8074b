/* What is done to each page before it is taken: --click, --scroll and --eval, in the order given.
 */
#ifndef SWIM_STEPS_H
#define SWIM_STEPS_H

#include "base/options.h"
#include "render/devtools.h"

typedef struct {
	OptionId kind;
	const char *selector; /* of a click */
	char *script;         /* of an eval: an expression to await */
	int64_t limit;        /* of its clicks or scrolls */
	bool waits;           /* --wait-for came before it */
} Step;

typedef ARRAY(Step) Steps;

/*
 * Reads the steps, and has the browser check them and --wait-for. Call it before any tab is open.
 * The steps point into the options. Whether or not it succeeds, the caller calls steps_free.
 */
bool steps_read(Steps *steps, const Options *options, DevTools *devtools);
void steps_free(Steps *steps);

#endif
