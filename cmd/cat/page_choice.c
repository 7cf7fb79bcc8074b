#include "cat/page_choice.h"

#include "common/cli.h"
#include "http/media_type.h"
#include "http/status.h"
#include "query/rows.h"
#include "url/normal.h"

typedef struct {
	const char *typed;
	bool met;
} NamedUrl;

void page_choice_start(PageChoice *choice, const Options *options)
{
	*choice = (PageChoice){.options = options, .url.keeps_route = true};
	const char *match = opt_text(options, OPT_MATCH);
	if (!rows_check(options) || (match && !pattern_compile(&choice->match, match, 0)))
		die_usage("%s", failure());
}

static Str key_of_url(PageChoice *choice)
{
	buf_set(&choice->key, url_origin(&choice->url));
	url_key(&choice->key, &choice->url);
	return buf_str(&choice->key);
}

void page_choice_add_url(PageChoice *choice, const char *url)
{
	if (!url_parse_typed(&choice->url, str_of(url)))
		die_usage("%s", failure());
	NamedUrl *named = mem_new(sizeof *named);
	named->typed = url;
	free(map_take(&choice->urls, key_of_url(choice)));
	map_put(&choice->urls, buf_str(&choice->key), named);
}

bool page_choice_takes(PageChoice *choice, Str url, int status, Str type)
{
	const Options *options = choice->options;
	if (choice->urls.n) {
		NamedUrl *named = url_parse(&choice->url, url, NULL, S(""))
					  ? map_get(&choice->urls, key_of_url(choice))
					  : NULL;
		if (!named)
			return false;
		named->met = true;
	}
	Match match = choice->match.code ? pattern_find(&choice->match, url, 0) : MATCH_FOUND;
	if (match == MATCH_GAVE_UP)
		die("--match: %s", failure());
	return match == MATCH_FOUND &&
	       (!opt_has(options, OPT_STATUS) ||
		status_listed(opt_str(options, OPT_STATUS), status)) &&
	       (!opt_has(options, OPT_OF_TYPE) || media_type_listed(options, OPT_OF_TYPE, type));
}

static bool report_if_missing(void *value, void *all_met)
{
	const NamedUrl *named = value;
	if (!named->met)
		report("%s: it is not in these files", named->typed);
	*(bool *)all_met &= named->met;
	return false;
}

bool page_choice_finish(PageChoice *choice)
{
	bool all_met = true;
	map_sweep(&choice->urls, report_if_missing, &all_met);
	map_free(&choice->urls, free);
	if (choice->match.code)
		pattern_free(&choice->match);
	url_free(&choice->url);
	buf_free(&choice->key);
	return all_met;
}
