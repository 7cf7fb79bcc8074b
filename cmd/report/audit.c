#include "report/audit.h"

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

/* A trait is the title, description or body of a page, which others may share. */
bool audit_open(Db *db)
{
	return db_open_temporary(
		db, "CREATE TABLE finding (earlier, kind, number, url, detail, page, text, target, "
		    "PRIMARY KEY (earlier, kind, number)) WITHOUT ROWID;"
		    "CREATE TABLE trait (kind, value, request)");
}

void audit_add(Audit *audit, FindingKind kind, FindingText found)
{
	int64_t number = audit->found[kind]++;
	db_run(audit->db, "INSERT INTO finding VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
	       Int(audit->earlier), Int(kind), Int(number), Text(found.url), Text(found.detail),
	       Text(found.page), Text(found.text), Text(found.target));
}

sqlite3_stmt *audit_list(const Audit *audit, FindingKind kind)
{
	return db_query(audit->db,
			"SELECT url, detail, page, text, target FROM finding "
			"WHERE earlier = ? AND kind = ? ORDER BY number",
			Int(audit->earlier), Int(kind));
}

AuditFinding audit_finding(sqlite3_stmt *row)
{
	AuditFinding finding;
	for (int field = 0; field < FIELD_COUNT; field++)
		finding.field[field] = column_str(row, field);
	return finding;
}

/* What makes a fault the same one in another pass. Where a page was first found does not. */
#define IDENTITY "printf('%s %s', url, CASE WHEN ?4 THEN page WHEN ?5 THEN target END)"

/* Adds the findings of one kind that only this pass has, or only the one before. */
static void add_difference(Audit *audit, FindingKind change, FindingKind kind)
{
	bool of_link = kind == FOUND_BROKEN || kind == FOUND_ANCHOR, fixed = change == FOUND_FIXED;
	/* A link that could not be checked may still be broken. */
	FindingKind also = fixed && of_link ? FOUND_UNCHECKED : kind;
	sqlite3_stmt *row = db_query(
		audit->db,
		"SELECT url, detail, page, text, target FROM finding "
		"WHERE earlier = ?1 AND kind = ?2 AND " IDENTITY " NOT IN "
		"(SELECT " IDENTITY " FROM finding WHERE earlier = 1 - ?1 AND kind IN (?2, ?3)) "
		"ORDER BY number",
		Int(fixed), Int(kind), Int(also), Int(of_link), Int(kind == FOUND_HREFLANG));
	while (db_row(audit->db, row)) {
		AuditFinding old = audit_finding(row);
		audit_add(audit, change,
			  (FindingText){old.field[FIELD_URL], str_of(finding_names[kind]),
					of_link ? old.field[FIELD_PAGE] : S(""),
					old.field[FIELD_TEXT], old.field[FIELD_TARGET]});
	}
}

void audit_compare(Audit *audit)
{
	audit->compared = true;
	for (FindingKind kind = FOUND_BROKEN; kind < FOUND_UNCHECKED; kind++) {
		add_difference(audit, FOUND_NEW, kind);
		/* A pass that lost most of its pages has fixed none of their faults. */
		if (!audit->freshness.loss.n)
			add_difference(audit, FOUND_FIXED, kind);
	}
}

void audit_free(Audit *audit)
{
	passes_free(&audit->passes);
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
	free(audit->folder);
}
