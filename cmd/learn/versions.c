#include "learn/versions.h"

#include "base/json.h"
#include "http/status.h"

static int by_hash(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
	return (a > b) - (a < b);
}

/* A rule that is newer than the old page may read something there that no item had. */
static bool was_stored(const Versions *page, const Rule *field, Str value)
{
	if (!page->other_rules || field->kind == OPT_VISIT || field->kind == OPT_DETAIL)
		return true;
	Buf json = {0};
	(field->kind == OPT_NUMBER_FIELD || field->kind == OPT_JSON_FIELD
		 ? buf_add
		 : json_add_string)(&json, value);
	bool found = str_contains(buf_str(&page->items), buf_str(&json));
	buf_free(&json);
	return found;
}

Hashes versions_read(Versions *page, bool old, const Rule *item, Rule *field, Hashes *items)
{
	TrialPage *trial = old ? &page->old : &page->now;
	Hashes values = {0};
	Hits hits = trial_match(trial, item);
	for (size_t i = 0; i < hits.n; i++) {
		if (items && items->n == i)
			PUSH(*items, 0);
		size_t count = trial_read(trial, field, hits.at[i].node);
		for (size_t j = 0; count && j < field->values.ends.n; j++) {
			if (old && !was_stored(page, field, rule_value(field, j)))
				continue;
			PUSH(values, str_hash(rule_value(field, j)));
			if (items)
				items->at[i] = items->at[i] * 31 + values.at[values.n - 1];
		}
	}
	free(hits.at);
	trial_forget(trial);
	return values;
}

void tally_add(Tally *tally, Hashes old, Hashes now)
{
	Hashes *both[] = {&old, &now};
	size_t at[2] = {0};
	for (size_t i = 0; i < 2; i++) {
		if (both[i]->n)
			qsort(both[i]->at, both[i]->n, sizeof(uint64_t), by_hash);
		while (at[i] < both[i]->n && !both[i]->at[at[i]])
			at[i]++;
	}
	tally->old += old.n - at[0];
	tally->now += now.n - at[1];
	while (at[0] < old.n && at[1] < now.n) {
		uint64_t a = old.at[at[0]], b = now.at[at[1]];
		tally->same += a == b;
		at[0] += a <= b;
		at[1] += b <= a;
	}
	free(old.at);
	free(now.at);
}

void versions_free(Versions *page)
{
	trial_close(&page->old);
	trial_close(&page->now);
	buf_free(&page->items);
	free(page);
}

static void add_item(void *items, Str name, Str meta, Str json)
{
	(void)name, (void)meta;
	buf_add(items, json);
}

static bool open_version(const Options *job, Rows *rows, int64_t id, Versions *page, bool old)
{
	StoredPage stored;
	Buf line = {0};
	rows_use_previous(rows, old);
	const Row *row = rows_get(rows, id);
	bool ok = row && (old || !row->gone) && rows_page(rows, row, &stored) &&
		  status_ok(stored.status) && stored.body &&
		  rows_add_record(rows, row, &stored, &line) &&
		  trial_open(old ? &page->old : &page->now, str_upto(buf_str(&line), line.n - 1),
			     job);
	if (ok && old)
		rows_items(rows, &stored, add_item, &page->items);
	rows_use_previous(rows, false);
	buf_free(&line);
	return ok;
}

Versions *versions_open(const Options *job, Rows *rows, int64_t id)
{
	Versions *page = mem_new(sizeof *page);
	if (!open_version(job, rows, id, page, false) || !open_version(job, rows, id, page, true)) {
		versions_free(page);
		return NULL;
	}
	Matches counts = matches_new(job);
	matches_add(&counts, page->old.page.record.field[F_META]);
	page->other_rules = !counts.pages;
	free(counts.rules.at);
	return page;
}
