#include "common/link_check/bad_links.h"

#include <string.h>

static int by_place(const BadLink *a, const BadLink *b)
{
	int order = strcmp(a->target, b->target);
	order = order ? order : strcmp(a->page, b->page);
	order = order ? order : strcmp(a->link, b->link);
	return order ? order : strcmp(a->cause, b->cause);
}

/* Of several links from one page to one place, one that has a text comes first. */
static int by_place_then_text(const void *left, const void *right)
{
	const BadLink *a = left, *b = right;
	int order = by_place(a, b);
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

void bad_links_sort(BadLinks *links)
{
	BadLink *bad = links->at;
	size_t kept = 0;
	if (bad)
		qsort(bad, links->n, sizeof *bad, by_place_then_text);
	for (size_t i = 0; bad && i < links->n; i++) {
		if (kept && by_place(&bad[kept - 1], &bad[i]) == 0)
			free_bad(&bad[i]);
		else
			bad[kept++] = bad[i];
	}
	links->n = kept;
}

void bad_links_free(BadLinks *links)
{
	for (size_t i = 0; i < links->n; i++)
		free_bad(&links->at[i]);
	free(links->at);
}
