/* The options that extract without a command: regexes and selectors, each for one handler. */
#ifndef SWIM_RULES_H
#define SWIM_RULES_H

#include "extract/rules/matches.h"
#include "extract/rules/regex.h"
#include "select/query.h"

/* The number of the --item that fields get when none is written. */
#define IMPLIED_RULE SIZE_MAX

typedef struct Rule {
	OptionId kind; /* -e, --visit, --table, --auto or --item; or a field or --detail of an item
			*/
	size_t number; /* as in matches.h */
	Str handler;   /* whose pages it is for */
	Str name;      /* of the item or field, or of the handler that links go to */
	Regex regex;   /* of -e, or of the --cut after a field */
	Query query;
	Str path;               /* into the JSON that it finds */
	const struct Rule *end; /* what follows the last rule of its item */
	bool as_json;           /* of an item that name=value fields cannot express */
	size_t part, level;     /* of a --detail: its place among all of them, and in its item */

	bool has_values; /* it has run on the present page */
	struct {
		Buf text;
		ARRAY(size_t) ends;
	} values; /* what it last found */
} Rule;

typedef struct {
	ARRAY(Rule) list;
	bool has_detail;
	bool only_auto;  /* they are --auto and its fields, so they do not replace the scanner */
	Matches matches; /* on the present page */
} Rules;

/* The rules point into the options. Whether or not it succeeds, the caller calls rules_free. */
bool rules_init(Rules *rules, const Options *options);
void rules_free(Rules *rules);

/* Takes NAME= off the start of a value, or fails. */
bool rule_take_name(Str *value, Str *name);
/* Sets a rule's query and path from the selector of a field, a --detail or a --visit. */
bool rule_compile(Rule *rule, Str selector);
void rule_free(Rule *rule);

static inline bool option_is_field(OptionId id)
{
	return id >= OPT_FIELD && id < OPT_DETAIL;
}

static inline bool option_gives_links(OptionId id)
{
	return id == OPT_VISIT || id == OPT_URL_FIELD || id == OPT_DETAIL;
}

/* How many --detail links in a row led to the page. */
size_t rules_detail_level(const Rules *rules, const Record *page);
/* Whether any rule is meant for this page. An empty `handler` stands for pages that name none. */
bool rules_cover(const Rules *rules, const Record *page, Str handler);
/* Adds what the rules find, and notes how often each matched. */
void rules_apply(Rules *rules, Page *page, Str handler);

static inline Str rule_value(const Rule *rule, size_t index)
{
	const size_t *ends = rule->values.ends.at;
	return str_from(str_upto(buf_str(&rule->values.text), ends[index]),
			index ? ends[index - 1] : 0);
}

#endif
