#include "declared/facts.h"

/* Only a thing's first facts are searched, since many others may refer to it. */
enum { MOST_SEARCHED = 2000 };

uint32_t facts_add(Facts *facts, Fact fact, Str name, Str value)
{
	fact.name = (uint32_t)facts->text.n;
	fact.name_size = (uint32_t)name.n;
	fact.value = fact.name + fact.name_size;
	fact.value_size = (uint32_t)value.n;
	fact.end = (uint32_t)facts->list.n + 1;
	buf_add(&facts->text, name);
	buf_add(&facts->text, value);
	PUSH(facts->list, fact);
	return fact.end - 1;
}

void facts_close(Facts *facts, uint32_t thing)
{
	facts->list.at[thing].end = (uint32_t)facts->list.n;
}

void facts_free(Facts *facts)
{
	free(facts->list.at);
	buf_free(&facts->text);
	map_free(&facts->ids, NULL);
}

Str fact_name(const Facts *facts, const Fact *fact)
{
	return (Str){buf_str(&facts->text).p + fact->name, fact->name_size};
}

Str fact_value(const Facts *facts, const Fact *fact)
{
	if (!fact)
		return S("");
	Str value = {buf_str(&facts->text).p + fact->value, fact->value_size};
	return fact->kind == FACT_LITERAL && str_listed(S("null []"), ' ', value) ? S("") : value;
}

const Fact *fact_next(const Facts *facts, const Fact *thing, Str name, const Fact *after)
{
	const Fact *list = facts->list.at;
	if (!thing)
		return NULL;
	const Fact *fact = after ? list + after->end : thing + 1;
	for (int i = 0; fact < list + thing->end && (i < MOST_SEARCHED || thing == list); i++) {
		if (fact->name_size == name.n && str_case_eq(fact_name(facts, fact), name))
			return fact;
		fact = list + fact->end;
	}
	return NULL;
}

/* JSON-LD 1.1, 3.3: a reference has an @id, and nothing else but perhaps a type. */
const Fact *fact_follow(const Facts *facts, const Fact *fact)
{
	ptrdiff_t size = fact ? facts->list.at + fact->end - fact - 1 : 0;
	if (size != 1 && !(size == 2 && fact_next(facts, fact, S("@type"), NULL)))
		return fact;
	const Fact *thing =
		map_get(&facts->ids, fact_value(facts, fact_next(facts, fact, S("@id"), NULL)));
	return thing ? thing : fact;
}

Str fact_text(const Facts *facts, const Fact *fact)
{
	Str text = str_trim(fact_value(facts, fact));
	for (Str names = S("name @value contentUrl url"); !text.n && names.n;)
		text = str_trim(
			fact_value(facts, fact_next(facts, fact, str_cut(&names, ' '), NULL)));
	return text;
}

Str thing_text(const Facts *facts, const Fact *thing, Str names)
{
	while (names.n) {
		Str name = str_cut(&names, ' ');
		EACH_FACT (fact, facts, thing, name)
			if (fact_text(facts, fact).n)
				return fact_text(facts, fact);
	}
	return S("");
}

bool thing_is(const Facts *facts, const Fact *thing, Str types)
{
	EACH_FACT (fact, facts, thing, S("@type")) {
		Str own = term_of(fact_value(facts, fact));
		for (Str rest = types; rest.n;) {
			Str type = str_cut(&rest, ' ');
			if (str_ends(own, type) || str_case_eq(own, type))
				return true;
		}
	}
	return false;
}

Str term_of(Str address)
{
	address = str_trim(address);
	address.n -= str_ends(address, S("/"));
	size_t start = address.n;
	while (start && !strchr("/:#", address.p[start - 1]))
		start--;
	return str_from(address, start);
}
