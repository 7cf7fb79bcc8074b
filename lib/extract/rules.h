/* The options that extract without a command: regexes and selectors, each for one handler. */
#ifndef SWIM_RULES_H
#define SWIM_RULES_H

#include "base/options.h"
#include "extract/regex.h"
#include "select/query.h"

typedef struct {
	OptionId kind; /* OPT_REGEX, OPT_VISIT, OPT_ITEM, or a field of the last item before it */
	Str handler;   /* whose pages it is for */
	Str name;      /* of the item or field, or of the handler that links go to */
	Regex regex;
	Query query;
} Rule;

typedef ARRAY(Rule) Rules;

/* The rules point into the options. Whether or not it succeeds, the caller calls rules_free. */
bool rules_init(Rules *rules, const Options *options);
void rules_free(Rules *rules);

/* An empty `handler` stands for pages that name none. */
bool rules_exist(const Rules *rules, Str handler);
void rules_apply(Rules *rules, Page *page, Str handler);

/* A handler's name is one plain file name, so that it cannot lead out of the folder. */
bool handler_name_check(Str name);

#endif
