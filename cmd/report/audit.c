#include "report/audit.h"

#include "base/map.h"

const char *const finding_names[FOUND_KINDS] = {
	[FOUND_NEW] = "new",
	[FOUND_FIXED] = "fixed",
	[FOUND_BROKEN] = "broken-link",
	[FOUND_ANCHOR] = "broken-anchor",
	[FOUND_LOOP] = "redirect-loop",
	[FOUND_CHAIN] = "redirect-chain",
	[FOUND_MISSING_TITLE] = "missing-title",
	[FOUND_DUPLICATE_TITLE] = "duplicate-title",
	[FOUND_DUPLICATE_CONTENT] = "duplicate-content",
	[FOUND_SITEMAP_ONLY] = "sitemap-only",
	[FOUND_MISSING_DESCRIPTION] = "missing-description",
	[FOUND_DUPLICATE_DESCRIPTION] = "duplicate-description",
	[FOUND_MISSING_H1] = "missing-h1",
	[FOUND_MISSING_ALT] = "missing-alt",
	[FOUND_BAD_CANONICAL] = "bad-canonical",
	[FOUND_NOINDEX] = "noindex-in-sitemap",
	[FOUND_HREFLANG] = "hreflang-no-return",
	[FOUND_MIXED_CONTENT] = "mixed-content",
	[FOUND_UNCHECKED] = "unchecked",
	[FOUND_SLOW] = "slowest",
	[FOUND_LARGE] = "largest",
	[FOUND_SKIPPED] = "skipped",
};

void audit_add(Audit *audit, FindingKind kind, FindingText found)
{
	PUSH(audit->findings[kind],
	     (AuditFinding){{str_dup(found.url), str_dup(found.detail), str_dup(found.page),
			     str_dup(found.text), str_dup(found.target)}});
}

static bool is_of_link(FindingKind kind)
{
	return kind == FOUND_BROKEN || kind == FOUND_ANCHOR || kind == FOUND_UNCHECKED;
}

/* What makes a fault the same one in another pass. Where a page was first found does not. */
static Str key_of(FindingKind kind, const AuditFinding *finding, Buf *key)
{
	key->n = 0;
	buf_printf(key, "%s\n%s", finding->field[FIELD_URL],
		   is_of_link(kind)         ? finding->field[FIELD_PAGE]
		   : kind == FOUND_HREFLANG ? finding->field[FIELD_TARGET]
					    : "");
	return buf_str(key);
}

static void add_keys(Map *keys, const Audit *audit, FindingKind kind, Buf *key)
{
	for (size_t i = 0; i < audit->findings[kind].n; i++)
		map_put(keys, key_of(kind, &audit->findings[kind].at[i], key), keys);
}

/* Adds the findings of `one` that `other` lacks. A link that it could not check may still be
 * broken. */
static void add_difference(Audit *audit, FindingKind change, const Audit *one, const Audit *other,
			   FindingKind kind)
{
	Map keys = {0};
	Buf key = {0};
	add_keys(&keys, other, kind, &key);
	if (change == FOUND_FIXED && is_of_link(kind))
		add_keys(&keys, other, FOUND_UNCHECKED, &key);
	for (size_t i = 0; i < one->findings[kind].n; i++) {
		char *const *field = one->findings[kind].at[i].field;
		if (!map_get(&keys, key_of(kind, &one->findings[kind].at[i], &key)))
			audit_add(audit, change,
				  (FindingText){
					  str_of(field[FIELD_URL]), str_of(finding_names[kind]),
					  str_of(is_of_link(kind) ? field[FIELD_PAGE] : ""),
					  str_of(field[FIELD_TEXT]), str_of(field[FIELD_TARGET])});
	}
	map_free(&keys, NULL);
	buf_free(&key);
}

void audit_compare(Audit *audit, const Audit *before)
{
	audit->compared = true;
	for (FindingKind kind = FOUND_BROKEN; kind < FOUND_UNCHECKED; kind++) {
		add_difference(audit, FOUND_NEW, audit, before, kind);
		/* A pass that lost most of its pages has fixed none of their faults. */
		if (!audit->freshness.loss.n)
			add_difference(audit, FOUND_FIXED, before, audit, kind);
	}
}

void audit_free(Audit *audit)
{
	for (Findings *found = audit->findings; found < audit->findings + FOUND_KINDS; found++) {
		for (size_t i = 0; i < found->n; i++)
			for (size_t field = 0; field < FIELD_COUNT; field++)
				free(found->at[i].field[field]);
		free(found->at);
	}
	Bars *charts[] = {&audit->statuses, &audit->types, &audit->depths, &audit->times};
	for (size_t chart = 0; chart < COUNT(charts); chart++) {
		for (size_t i = 0; i < charts[chart]->n; i++)
			free(charts[chart]->at[i].label);
		free(charts[chart]->at);
	}
	summary_free(&audit->summary);
	buf_free(&audit->freshness.loss);
	free(audit->run);
	free(audit->seed);
}
