#include "report/audit.h"

const char *const finding_names[FOUND_KINDS] = {
	[FOUND_BROKEN] = "broken-link",
	[FOUND_ANCHOR] = "broken-anchor",
	[FOUND_LOOP] = "redirect-loop",
	[FOUND_CHAIN] = "redirect-chain",
	[FOUND_MISSING_TITLE] = "missing-title",
	[FOUND_DUPLICATE_TITLE] = "duplicate-title",
	[FOUND_DUPLICATE_CONTENT] = "duplicate-content",
	[FOUND_SITEMAP_ONLY] = "sitemap-only",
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
	free(audit->run);
	free(audit->seed);
}
