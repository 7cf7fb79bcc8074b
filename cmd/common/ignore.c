#include "common/ignore.h"

#include "base/json.h"
#include "common/cli.h"
#include "record/fields.h"

/* Each level of an item is parsed again, so deeper ones are compared as they are written. */
enum { DEEPEST = 16 };

void ignored_start(Ignored *ignored, const Options *options)
{
	*ignored = (Ignored){0};
	EACH_OPTION (use, options, OPT_IGNORE_TEXT) {
		Pattern pattern;
		if (!pattern_compile(&pattern, use->value,
				     PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF |
					     PCRE2_MULTILINE))
			die_usage("--ignore-text: %s", failure());
		PUSH(ignored->patterns, pattern);
	}
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

/* Joins what is kept with what follows a match at `end`. Returns where the text goes on. */
static size_t close_gap(Buf *kept, Str text, size_t end)
{
	bool starts_line = !kept->n || kept->p[kept->n - 1] == '\n';
	if (starts_line || is_blank(kept->p[kept->n - 1]))
		while (end < text.n && is_blank(text.p[end]))
			end++;
	if (end < text.n && text.p[end] != '\n')
		return end;
	while (kept->n && is_blank(kept->p[kept->n - 1]))
		kept->n--;
	if (kept->n && kept->p[kept->n - 1] != '\n')
		return end;
	/* The line is now empty. In Markdown it was a paragraph, with a blank line before it. */
	end += end < text.n;
	bool blank_before = !kept->n || str_ends(buf_str(kept), S("\n\n"));
	if (blank_before && end < text.n)
		return end + (text.p[end] == '\n');
	kept->n -= blank_before && kept->n;
	return end;
}

static bool remove_matches(Pattern *pattern, Str text, Buf *kept)
{
	size_t copied = 0;
	Match match = MATCH_NONE;
	for (size_t at = 0;
	     at < text.n && (match = pattern_find(pattern, text, at)) == MATCH_FOUND;) {
		const PCRE2_SIZE *span = pcre2_get_ovector_pointer(pattern->match);
		if (span[1] > span[0] && span[0] >= copied) {
			buf_add(kept, str_from(str_upto(text, span[0]), copied));
			at = copied = close_gap(kept, text, span[1]);
		} else {
			at = MAX(at, span[1]) + 1;
		}
	}
	buf_add(kept, str_from(text, copied));
	return match != MATCH_GAVE_UP || fail("--ignore-text: %s", failure());
}

bool ignored_remove(Ignored *ignored, Buf *text)
{
	for (size_t i = 0; i < ignored->patterns.n; i++) {
		ignored->kept.n = 0;
		if (!remove_matches(&ignored->patterns.at[i], buf_str(text), &ignored->kept))
			return false;
		buf_set(text, buf_str(&ignored->kept));
	}
	return true;
}

void ignored_free(Ignored *ignored)
{
	for (size_t i = 0; i < ignored->patterns.n; i++)
		pattern_free(&ignored->patterns.at[i]);
	free(ignored->patterns.at);
	buf_free(&ignored->kept);
}

/* The members of one object or list, each as its name and its value in the common form. */
typedef struct {
	Ignored *ignored;
	int depth;
	ARRAY(Buf) members;
	bool ok;
} Level;

static void take_decoded(void *out, Str name, Str value)
{
	(void)name;
	buf_add(out, value);
}

static bool add_scalar(Ignored *ignored, Str json, Buf *out)
{
	Buf list = {0}, text = {0};
	buf_printf(&list, "[%.*s]", FMT(json));
	fields_visit(buf_str(&list), take_decoded, &text);
	bool ok = ignored_remove(ignored, &text);
	/* A value that is all ignored equals null, or none at all, as when the page lacks it. */
	if (text.n || !ignored->patterns.n) {
		buf_addc(out, json.p[0] == '"' ? 's' : 'n');
		json_add_string(out, buf_str(&text));
	}
	buf_free(&list);
	buf_free(&text);
	return ok;
}

static bool add_value(Ignored *ignored, Str json, int depth, Buf *out);

static void add_member(void *context, Str name, Str json)
{
	Level *level = context;
	Buf member = {0};
	json_add_string(&member, name);
	size_t bare = member.n;
	level->ok = level->ok && add_value(level->ignored, json, level->depth + 1, &member);
	if (member.n > bare)
		PUSH(level->members, member);
	else
		buf_free(&member);
}

static int by_text(const void *left, const void *right)
{
	const Buf *a = left, *b = right;
	int order = memcmp(a->p, b->p, MIN(a->n, b->n));
	return order ? order : (a->n > b->n) - (a->n < b->n);
}

static bool add_value(Ignored *ignored, Str json, int depth, Buf *out)
{
	if (json.p[0] != '{' && json.p[0] != '[')
		return add_scalar(ignored, json, out);
	if (depth == DEEPEST) {
		json_compact(out, json);
		return true;
	}
	Level level = {ignored, depth, .ok = true};
	fields_visit_json(json, add_member, &level);
	if (json.p[0] == '{' && level.members.n)
		qsort(level.members.at, level.members.n, sizeof(Buf), by_text);
	buf_addc(out, json.p[0]);
	for (size_t i = 0; i < level.members.n; i++) {
		buf_add(out, buf_str(&level.members.at[i]));
		buf_free(&level.members.at[i]);
	}
	buf_addc(out, json.p[json.n - 1]);
	free(level.members.at);
	return level.ok;
}

bool ignored_add_item(Ignored *ignored, Str json, Buf *out)
{
	return add_value(ignored, str_trim(json), 0, out);
}
