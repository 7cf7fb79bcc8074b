/*
 * What a page declares for machines, in one form whether it wrote JSON-LD, microdata or meta
 * elements. A fact is a name and a value, which may be a thing that has facts of its own.
 * A list is several facts of one name. declared.h reads them.
 */
#ifndef SWIM_FACTS_H
#define SWIM_FACTS_H

#include "base/map.h"
#include "html/dom.h"

/* A literal is a number, true, false, null or an empty list, as JSON spells it. */
typedef enum { FACT_TEXT, FACT_LITERAL, FACT_THING } FactKind;
typedef enum { BY_META, BY_MICRODATA, BY_JSON_LD } Notation;

/* Things lie no deeper than this, so code may recurse over them. */
enum { THING_DEPTH_LIMIT = 32 };

typedef struct {
	uint32_t name, name_size, value, value_size; /* in Facts.text */
	uint32_t parent, end; /* a thing's facts are those after it and before `end` */
	uint32_t element;     /* in the Dom */
	FactKind kind;
	Notation notation;
	bool listed; /* it was written in a list, if only of one */
} Fact;

typedef struct {
	const Dom *dom;
	/* The first is the page. It has the meta elements, and the things that lie in no other. */
	ARRAY(Fact) list;
	Buf text;
	Map ids;      /* the thing that each @id stands for */
	bool partial; /* some were too deep or too often repeated, and are left out */
} Facts;

/* Adds a fact to the end of its parent, which must be the last thing that is not yet closed. */
uint32_t facts_add(Facts *facts, Fact fact, Str name, Str value);
void facts_close(Facts *facts, uint32_t thing);
void facts_free(Facts *facts);

/* Loops over a thing's facts of that name, in any case. A reference gives what it refers to. */
#define EACH_FACT(fact, facts, thing, name)                                                        \
	for (const Fact *at_##fact = NULL, *(fact);                                                \
	     ((fact) = fact_follow(facts, at_##fact = fact_next(facts, thing, name, at_##fact)));)

/* The functions below take NULL for a thing or a fact that is not there. */

const Fact *fact_next(const Facts *facts, const Fact *thing, Str name, const Fact *after);
/* The thing that a reference stands for, or else the fact itself. */
const Fact *fact_follow(const Facts *facts, const Fact *fact);
Str fact_name(const Facts *facts, const Fact *fact);
/* As it was written. Empty for a thing, null and an empty list. */
Str fact_value(const Facts *facts, const Fact *fact);
/* Likewise, but a thing gives its name, its value or its address. */
Str fact_text(const Facts *facts, const Fact *fact);
/* The first fact_text of a thing under any of these names, which spaces separate. */
Str thing_text(const Facts *facts, const Fact *thing, Str names);
/* Whether it has one of these types, or a type that ends in one, as NewsArticle does. */
bool thing_is(const Facts *facts, const Fact *thing, Str types);

/* A term without its vocabulary: InStock for https://schema.org/InStock. */
Str term_of(Str address);

#endif
