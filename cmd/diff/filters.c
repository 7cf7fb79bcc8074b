#include "diff/filters.h"

#include "common/cli.h"

/* A site's own way to find its content replaces the general one. */
static void add_option(Options *options, const Given *use, bool is_sites_own)
{
	if (is_sites_own && use->id == OPT_CONTENT) {
		options_remove(options, OPT_MAIN);
		options_remove(options, OPT_COMMENTS);
	} else if (is_sites_own && use->id == OPT_MAIN) {
		options_remove(options, OPT_CONTENT);
	}
	options_copy(options, use);
}

static Filter *filter_of_matches(Filters *filters)
{
	Str matches = buf_str(&filters->matches);
	Filter *filter = map_get(&filters->by_matches, matches);
	if (filter)
		return filter;
	map_put(&filters->by_matches, matches, filter = mem_new(sizeof *filter));
	size_t section = 0;
	for (size_t i = 0; i < filters->options->given.n; i++) {
		const Given *use = &filters->options->given.at[i];
		section += use->id == OPT_FOR;
		if (!section || matches.p[section - 1] ||
		    option_table[use->id].heading != HEADING_TEXT)
			add_option(&filter->options, use, section);
	}
	filter->reader = reading_start(&filter->options);
	filter->reader->request.declared = false;
	filter->reader->compares_unread = true;
	ignored_start(&filter->ignored, &filter->options);
	filter->any_order = opt_has(&filter->options, OPT_IGNORE_ORDER);
	return filter;
}

static bool is_followed_by_text_option(const Options *options, const Given *use)
{
	while (++use < options->given.at + options->given.n && use->id != OPT_FOR)
		if (option_table[use->id].heading == HEADING_TEXT)
			return true;
	return false;
}

void filters_start(Filters *filters, const Options *options)
{
	*filters = (Filters){options, .matches = {0}};
	EACH_OPTION (use, options, OPT_FOR) {
		UrlPattern url = {use->value, .matched = false};
		if (!pattern_compile(&url.pattern, use->value, 0))
			die_usage("--for: %s", failure());
		if (!is_followed_by_text_option(options, use))
			die_usage("--for '%s' needs options of text after it, such as --content",
				  url.text);
		PUSH(filters->patterns, url);
	}
	/* Each part of the line is checked now, whether or not a URL will need it. */
	for (size_t only = 0; only <= filters->patterns.n; only++) {
		filters->matches.n = 0;
		for (size_t i = 0; i < filters->patterns.n; i++)
			buf_addc(&filters->matches, (char)(i == only));
		filter_of_matches(filters);
	}
}

Filter *filters_for(Filters *filters, Str url)
{
	filters->matches.n = 0;
	for (size_t i = 0; i < filters->patterns.n; i++) {
		UrlPattern *each = &filters->patterns.at[i];
		Match match = pattern_find(&each->pattern, url, 0);
		if (match == MATCH_GAVE_UP)
			die("--for: %s, on %.*s", failure(), FMT(url));
		each->matched |= match == MATCH_FOUND;
		buf_addc(&filters->matches, (char)(match == MATCH_FOUND));
	}
	return filter_of_matches(filters);
}

static void finish_filter(void *value)
{
	Filter *filter = value;
	reading_finish(filter->reader);
	ignored_free(&filter->ignored);
	options_free(&filter->options);
	free(filter);
}

void filters_finish(Filters *filters)
{
	for (size_t i = 0; i < filters->patterns.n; i++) {
		if (!filters->patterns.at[i].matched)
			report("--for '%s' matches no URL", filters->patterns.at[i].text);
		pattern_free(&filters->patterns.at[i].pattern);
	}
	free(filters->patterns.at);
	map_free(&filters->by_matches, finish_filter);
	buf_free(&filters->matches);
}
