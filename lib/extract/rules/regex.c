#include "extract/rules/regex.h"

#include "base/error.h"
#include "html/reference.h"

/*
 * PCRE2 bounds the work at one starting point, but not at all of them together. So a search goes
 * a window of starting points at a time, with a look at the clock between.
 */
enum { WINDOW = 256, CPU_SECONDS = 2 };

static int by_group(const void *left, const void *right)
{
	const RegexField *a = left, *b = right;
	return (int)a->group - (int)b->group;
}

bool regex_compile(Regex *regex, const char *text)
{
	*regex = (Regex){0};
	for (const char *escape = text; (escape = strchr(escape, '\\')) && escape[1]; escape += 2)
		if (escape[1] == 'G') /* it would match at the start of each window */
			return fail("bad pattern '%s': \\G is not supported", text);
	if (!pattern_compile(&regex->pattern, text,
			     PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF |
				     PCRE2_NEVER_BACKSLASH_C | PCRE2_USE_OFFSET_LIMIT))
		return false;
	uint32_t groups, names, size;
	PCRE2_SPTR entry;
	pcre2_pattern_info(regex->pattern.code, PCRE2_INFO_CAPTURECOUNT, &groups);
	pcre2_pattern_info(regex->pattern.code, PCRE2_INFO_NAMECOUNT, &names);
	pcre2_pattern_info(regex->pattern.code, PCRE2_INFO_NAMEENTRYSIZE, &size);
	pcre2_pattern_info(regex->pattern.code, PCRE2_INFO_NAMETABLE, &entry);
	regex->link_group = groups > 0;
	/* pcre2api(3): an entry is the group's number in two bytes, then its name. */
	for (; names--; entry += size) {
		RegexField field = {str_of((const char *)entry + 2),
				    (uint32_t)(entry[0] << 8 | entry[1])};
		PUSH(regex->fields, field);
		if (str_eq(field.name, S("url")) || field.group == 1)
			regex->link_group = -1;
	}
	if (regex->fields.n)
		qsort(regex->fields.at, regex->fields.n, sizeof(RegexField), by_group);
	return true;
}

/* A group's text, whose `p` is NULL if it took no part in the match. */
static Str group_text(const Regex *regex, Page *page, size_t group)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->pattern.match) + 2 * group;
	if (ends[0] == PCRE2_UNSET)
		return (Str){0};
	Str text = str_from(str_upto(page->document.text, ends[1]), ends[0]);
	if (!document_is_markup(&page->document))
		return text;
	page->scratch.n = 0;
	html_decode(&page->scratch, text, IN_ATTRIBUTE);
	return buf_str(&page->scratch);
}

static void add_link(const Regex *regex, Page *page, size_t group, Str handler)
{
	Str url = group_text(regex, page, group);
	if (url.n)
		page_link(page, &(Link){.url = url, .handler = handler, .rel = "regex"});
}

static bool has_fields(const Regex *regex)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->pattern.match);
	for (size_t i = 0; i < regex->fields.n; i++) {
		size_t group = regex->fields.at[i].group;
		if (ends[2 * group] != ends[2 * group + 1] &&
		    !str_eq(regex->fields.at[i].name, S("url")))
			return true;
	}
	return false;
}

static void add_match(const Regex *regex, Page *page, Str handler)
{
	if (regex->link_group >= 0)
		add_link(regex, page, (size_t)regex->link_group, handler);
	for (size_t i = 0; i < regex->fields.n; i++)
		if (str_eq(regex->fields.at[i].name, S("url")))
			add_link(regex, page, regex->fields.at[i].group, handler);
	if (!has_fields(regex))
		return;
	page_item(page, S(""), S(""));
	for (size_t i = 0; i < regex->fields.n; i++) {
		const RegexField *field = &regex->fields.at[i];
		if (!str_eq(field->name, S("url")))
			page_field(page, field->name, group_text(regex, page, field->group));
	}
	page_item_end(page);
}

/* The first offset from `offset` on that is not within a character. */
static size_t boundary(Str text, size_t offset)
{
	while (offset < text.n && (text.p[offset] & 0xC0) == 0x80)
		offset++;
	return offset;
}

void regex_start(Regex *regex)
{
	regex->used = clock();
	regex->began = clock_steady();
}

/* Finds the next match from `offset`, and moves that past it. */
static bool find_next(Regex *regex, Page *page, Str text, size_t *offset)
{
	Pattern *pattern = &regex->pattern;
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match);
	Match match = MATCH_NONE;
	while (match != MATCH_FOUND && *offset <= text.n && !page->fault) {
		size_t last = boundary(text, MIN(*offset + WINDOW, text.n));
		pcre2_set_offset_limit(pattern->limits, last);
		if ((match = pattern_find(pattern, text, *offset)) == MATCH_GAVE_UP)
			page_fail(page, "regex-limit", "the regex gave up: %s", failure());
		*offset =
			boundary(text, match != MATCH_FOUND ? last + 1 : MAX(ends[1], ends[0] + 1));
		/* The steady clock is much the cheaper to read. */
		if (clock_steady() - regex->began > CPU_SECONDS * SECOND &&
		    clock() - regex->used > CPU_SECONDS * CLOCKS_PER_SEC)
			page_fail(page, "regex-limit", "the regex took more than %d seconds",
				  CPU_SECONDS);
	}
	return match == MATCH_FOUND;
}

size_t regex_apply(Regex *regex, Page *page, Str handler)
{
	document_repair(&page->document);
	regex_start(regex);
	size_t matches = 0;
	for (size_t offset = 0; find_next(regex, page, page->document.text, &offset); matches++)
		add_match(regex, page, handler);
	return matches;
}

Str regex_kept(const Pattern *pattern, Str text)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match);
	size_t group = 1, count = pcre2_get_ovector_count(pattern->match);
	while (group < count && ends[2 * group] == PCRE2_UNSET)
		group++;
	ends += group < count ? 2 * group : 0;
	return (Str){text.p + ends[0], ends[1] - ends[0]};
}

Str regex_cut(Regex *regex, Page *page, Str text)
{
	size_t offset = 0;
	return find_next(regex, page, text, &offset) ? regex_kept(&regex->pattern, text) : (Str){0};
}

void regex_free(Regex *regex)
{
	pattern_free(&regex->pattern);
	free(regex->fields.at);
}
