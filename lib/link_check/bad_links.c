#include "link_check/bad_links.h"

void bad_links_keep_all(BadLinks *links)
{
	db_open_temporary(&links->sorter,
			  "CREATE TABLE bad (target, page, link, cause, text, unchecked)");
}

static int by_urls(const BadLink *a, const BadLink *b)
{
	int order = strcmp(a->target, b->target);
	order = order ? order : strcmp(a->link, b->link);
	order = order ? order : strcmp(a->cause, b->cause);
	return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* Of several links from one page to one URL, one that has a text comes first. */
static int by_urls_then_text(const void *left, const void *right)
{
	const BadLink *a = left, *b = right;
	int order = by_urls(a, b);
	order = order ? order : !*a->text - !*b->text;
	return order ? order : strcmp(a->text, b->text);
}

static void free_bad(BadLink *bad)
{
	free(bad->target);
	free(bad->page);
	free(bad->link);
	free(bad->text);
}

bool bad_link_is_allowed(const BadLink *bad, Allowances *allowances)
{
	return allowances && (allowances_accept(allowances, bad->cause) ||
			      allowances_exclude(allowances, str_of(bad->link)) ||
			      allowances_exclude(allowances, str_of(bad->target)));
}

void bad_links_sift(BadLinks *links, Allowances *allowances)
{
	BadLink *bad = links->of_page.at;
	size_t count = links->of_page.n, kept = 0;
	if (count)
		qsort(bad, count, sizeof *bad, by_urls_then_text);
	for (size_t i = 0; i < count; i++) {
		bool repeats = i + 1 < count && by_urls(&bad[i], &bad[i + 1]) == 0;
		if (repeats) {
			free_bad(&bad[i + 1]);
			bad[i + 1] = bad[i];
		} else if (bad_link_is_allowed(&bad[i], allowances)) {
			map_put(&links->allowed, str_of(bad[i].target), links);
			free_bad(&bad[i]);
		} else {
			bad[kept++] = bad[i];
		}
	}
	links->of_page.n = kept;
}

void bad_links_end_page(BadLinks *links)
{
	for (size_t i = 0; i < links->of_page.n; i++) {
		BadLink *bad = &links->of_page.at[i];
		if (links->sorter.sqlite)
			db_run(&links->sorter, "INSERT INTO bad VALUES (?, ?, ?, ?, ?, ?)",
			       Text(str_of(bad->target)), Text(str_of(bad->page)),
			       Text(str_of(bad->link)), Text(str_of(bad->cause)),
			       Text(str_of(bad->text)), Int(bad->unchecked));
		free_bad(bad);
	}
	links->of_page.n = 0;
}

static char *column_text(sqlite3_stmt *row, int column)
{
	return sqlite3_column_type(row, column) == SQLITE_NULL
		       ? ""
		       : (char *)sqlite3_column_text(row, column);
}

/* Several requests, such as POSTs, may share a page's URL, and so a link may be there twice. */
bool bad_links_give_sorted(BadLinks *links, void (*take)(void *context, const BadLink *link),
			   void *context)
{
	enum { TARGET, PAGE, LINK, CAUSE, LINK_TEXT, UNCHECKED };
	sqlite3_stmt *row =
		db_query(&links->sorter, "SELECT target, page, link, cause, min(text), unchecked "
					 "FROM bad GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4");
	while (db_row(&links->sorter, row))
		take(context, &(BadLink){column_text(row, CAUSE), column_text(row, TARGET),
					 column_text(row, PAGE), column_text(row, LINK),
					 column_text(row, LINK_TEXT),
					 .unchecked = column_int(row, UNCHECKED)});
	return !links->sorter.failed;
}

void bad_links_free(BadLinks *links)
{
	free(links->of_page.at);
	map_free(&links->allowed, NULL);
	db_close(&links->sorter);
}
