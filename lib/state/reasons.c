#include "state/reasons.h"

static const struct {
	Str word;
	unsigned traits;
	const char *in_words;
} reasons[REASON_COUNT] = {
	{{"", 0}, 0, NULL},
#define REASON(id, word, state, traits, in_words) {{word, sizeof(word) - 1}, traits, in_words},
#include "state/reasons.def"
#undef REASON
};

Str reason_word(Reason reason)
{
	return reasons[reason].word;
}

static Reason reason_named(Str word)
{
	Reason reason = word.n ? REASON_COUNT - 1 : NO_REASON;
	while (reason != NO_REASON && !reason_is(word, reason))
		reason--;
	return reason;
}

bool reason_has(Str word, unsigned traits)
{
	return reasons[reason_named(word)].traits & traits;
}

const char *reason_in_words(Str word)
{
	return reasons[reason_named(word)].in_words;
}

int reason_status(Str word)
{
	int64_t status;
	return str_eq(str_cut(&word, '-'), S("http")) && str_to_int(word, &status) ? (int)status
										   : 0;
}

static void has_trait(sqlite3_context *call, int count, sqlite3_value **values)
{
	const ReasonTrait *trait = sqlite3_user_data(call);
	Str word = str_of((const char *)sqlite3_value_text(values[count - 1]));
	sqlite3_result_int(call, reason_has(word, *trait));
}

bool reasons_attach(Db *db)
{
	static struct {
		const char *name;
		ReasonTrait trait;
	} functions[] = {{"by_rule", BY_RULE},
			 {"withheld", WITHHELD},
			 {"by_fetcher", BY_FETCHER},
			 {"not_found", NOT_FOUND_NOW},
			 {"of_network", OF_NETWORK}};
	for (size_t i = 0; i < COUNT(functions); i++)
		if (sqlite3_create_function(db->sqlite, functions[i].name, 1,
					    SQLITE_UTF8 | SQLITE_DETERMINISTIC, &functions[i].trait,
					    has_trait, NULL, NULL) != SQLITE_OK)
			return db_fail(db);
	return true;
}
