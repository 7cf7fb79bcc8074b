#include "extract/rules/matches.h"

#include "record/meta.h"

#include <stdio.h>

Matches matches_new(const Options *options)
{
	Matches matches = {0};
	Buf text = {0};
	for (size_t i = 0; i < options->given.n; i++) {
		const Given *use = &options->given.at[i];
		if (option_is_rule(use->id)) {
			PUSH(matches.rules, (RuleMatches){.rule = use});
			buf_printf(&text, "--%s=%s\n", option_table[use->id].name, use->value);
		}
	}
	snprintf(matches.hash, sizeof matches.hash, "%06x",
		 (unsigned)(str_hash(buf_str(&text)) & 0xFFFFFF));
	buf_free(&text);
	return matches;
}

void matches_write(Matches *matches, Buf *meta)
{
	if (matches->rules.n)
		meta_add(meta, "matched", str_of(matches->hash));
	for (size_t i = 0; i < matches->rules.n; i++) {
		RuleMatches *each = &matches->rules.at[i];
		buf_addc(meta, '.');
		if (each->pages)
			buf_add_int(meta, each->count);
		each->pages = each->count = 0;
	}
}

void matches_add(Matches *matches, Str meta)
{
	Str counts;
	if (!meta_next(&meta, "matched", &counts) ||
	    !str_eq(str_cut(&counts, '.'), str_of(matches->hash)))
		return;
	matches->pages++;
	for (size_t i = 0; i < matches->rules.n; i++) {
		int64_t count;
		if (str_to_int(str_cut(&counts, '.'), &count)) {
			matches->rules.at[i].pages++;
			matches->rules.at[i].count += MIN(MAX(count, 0), INT32_MAX);
		}
	}
}
