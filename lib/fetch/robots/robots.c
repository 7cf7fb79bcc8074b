#include "fetch/robots/robots.h"

#include "base/utf8.h"
#include "charset/charset.h"
#include "fetch/robots/wildcard.h"

#include <math.h>

/* A part of Robots.text, which moves as it grows. */
typedef struct {
	uint32_t start, length;
} TextPart;

typedef struct {
	TextPart pattern;
	bool allow, has_query;
} PathRule;

struct Robots {
	Buf text;
	ARRAY(PathRule) rules; /* the most specific first */
	ARRAY(TextPart) sitemaps;
	Millis delay;
};

/* How closely a group names the crawler. Only the closest groups count (section 2.2.1). */
typedef enum { OTHERS, EVERYONE, BY_NAME } Audience;

typedef struct {
	Audience audience;
	bool closed; /* the next user-agent line starts a new group */
} AgentGroup;

typedef struct {
	Robots *robots;
	Str agent;
	Audience closest;
	/* A Crawl-delay ends no group of rules (section 2.2.4), but is only for those above it. */
	AgentGroup for_rules, for_delay;
} Parser;

static Str text_at(const Robots *robots, TextPart span)
{
	return str_upto(str_from(buf_str(&robots->text), span.start), span.length);
}

static TextPart span_since(const Robots *robots, size_t start)
{
	return (TextPart){(uint32_t)start, (uint32_t)(robots->text.n - start)};
}

typedef enum { AS_RULE = 1, SLASH_IS_DATA = 2 } RobotsReader;

/*
 * Appends the one spelling in which rules and targets are compared (section 2.2.2). An escaped
 * delimiter stays apart from a plain one, save that a slash in a query may be read as data. Only
 * a rule's wildcards and anchor are left as * and $ (section 2.2.3).
 */
static void add_canonical(Buf *out, Str text, unsigned reading)
{
	for (bool in_query = false; text.n;) {
		int escape = text.p[0] == '%' ? hex_byte(str_from(text, 1)) : -1;
		char c = (char)(escape < 0 ? text.p[0] : escape);
		bool plain = c > ' ' && c <= '~' && c != '%';
		if (c == '*' || c == '$')
			plain = escape < 0 && reading & AS_RULE && (c == '*' || text.n == 1);
		else if (c == '/' || c == '?' || c == '&' || c == '=' || c == ';')
			plain = escape < 0 || (c == '/' && in_query && reading & SLASH_IS_DATA);
		if (plain)
			buf_addc(out, c);
		else
			buf_add_hex(out, S("%"), c);
		in_query |= text.p[0] == '?';
		text = str_from(text, escape < 0 ? 1 : 3);
	}
}

static void add_rule(Robots *robots, Str pattern, bool allow)
{
	size_t start = robots->text.n;
	add_canonical(&robots->text, pattern, AS_RULE | SLASH_IS_DATA);
	PUSH(robots->rules,
	     (PathRule){span_since(robots, start), allow, str_find(pattern, '?') < pattern.n});
}

/* "swim/1.0" and "swim bot" both name swim. */
static Audience audience_of(Str value, Str agent)
{
	if (str_starts(value, S("*")) && (value.n == 1 || ascii_space(value.p[1])))
		return EVERYONE;
	size_t length = 0;
	while (length < value.n && (ascii_letter(value.p[length]) || ascii_digit(value.p[length]) ||
				    value.p[length] == '-' || value.p[length] == '_'))
		length++;
	return length && str_case_eq(str_upto(value, length), agent) ? BY_NAME : OTHERS;
}

static void join(AgentGroup *group, Audience audience)
{
	*group =
		(AgentGroup){.audience = group->closed ? audience : MAX(group->audience, audience)};
}

static void read_agent(Parser *parser, Str value)
{
	Audience audience = audience_of(value, parser->agent);
	join(&parser->for_rules, audience);
	join(&parser->for_delay, audience);
	if (audience > parser->closest) {
		parser->closest = audience;
		parser->robots->rules.n = 0;
		parser->robots->delay = 0;
	}
}

static bool applies(const Parser *parser, AgentGroup group)
{
	return group.audience != OTHERS && group.audience == parser->closest;
}

static void read_line(Parser *parser, Str line)
{
	Robots *robots = parser->robots;
	line = str_trim(str_cut(&line, '#'));
	size_t length = 0;
	while (length < line.n && line.p[length] != ':' && !ascii_space(line.p[length]))
		length++;
	/* "Disallow /a" lacks its colon, but is plain enough. */
	Str key = str_upto(line, length), value = str_trim(str_from(line, length));
	if (str_starts(value, S(":")))
		value = str_trim(str_from(value, 1));
	else if (!value.n || str_find(value, ' ') < value.n)
		return;

	bool allow = str_case_eq(key, S("allow"));
	double seconds;
	if (str_case_eq(key, S("user-agent"))) {
		read_agent(parser, value);
	} else if (allow || str_case_eq(key, S("disallow"))) {
		parser->for_rules.closed = parser->for_delay.closed = true;
		if (value.n && applies(parser, parser->for_rules))
			add_rule(robots, value, allow);
	} else if (str_case_eq(key, S("crawl-delay"))) {
		parser->for_delay.closed = true;
		if (applies(parser, parser->for_delay) && str_to_number(value, &seconds))
			robots->delay = MAX(robots->delay, (Millis)llround(seconds * SECOND));
	} else if (value.n && str_case_eq(key, S("sitemap"))) {
		size_t start = robots->text.n;
		buf_add(&robots->text, value);
		PUSH(robots->sitemaps, span_since(robots, start));
	}
}

/* Returns the text without its byte order mark, or the part of one that some editors leave. */
static Str decode(Str text, Buf *scratch)
{
	bool little_endian = str_starts(text, S("\xFF\xFE"));
	if (little_endian || str_starts(text, S("\xFE\xFF"))) {
		charset_decode(scratch, text, little_endian ? "UTF-16LE" : "UTF-16BE");
		text = buf_str(scratch);
	}
	size_t mark = UTF8_BOM.n;
	while (!str_starts(text, str_upto(UTF8_BOM, mark)))
		mark--;
	return str_from(text, mark);
}

/* Section 2.2.2: the longest match wins, and of two as long, the one that allows. */
static int compare_rules(const void *left, const void *right)
{
	const PathRule *a = left, *b = right;
	if (a->pattern.length != b->pattern.length)
		return a->pattern.length > b->pattern.length ? -1 : 1;
	return b->allow - a->allow;
}

Robots *robots_parse(Str text, Str agent)
{
	Robots *robots = mem_new(sizeof *robots);
	Parser parser = {.robots = robots, .agent = agent};
	Buf scratch = {0};
	bool cut = text.n >= ROBOTS_LIMIT;
	for (text = decode(str_upto(text, ROBOTS_LIMIT), &scratch); text.n;) {
		size_t length = 0;
		while (length < text.n && text.p[length] != '\n' && text.p[length] != '\r')
			length++;
		if (length < text.n || !cut)
			read_line(&parser, str_upto(text, length));
		text = str_from(text, MIN(length + 1, text.n));
	}
	buf_free(&scratch);
	if (robots->rules.n)
		qsort(robots->rules.at, robots->rules.n, sizeof(PathRule), compare_rules);
	return robots;
}

bool robots_allow(const Robots *robots, Str target)
{
	if (!robots->rules.n || str_eq(target, S("/robots.txt")))
		return true;
	/* A rule with no question mark kept every %2F, wherever it may fall in the target. */
	Buf forms = {0};
	add_canonical(&forms, target, 0);
	size_t split = forms.n;
	add_canonical(&forms, target, SLASH_IS_DATA);
	Subject plain = {.text = str_upto(buf_str(&forms), split)};
	Subject with_query = {.text = str_from(buf_str(&forms), split)};

	const PathRule *rule = robots->rules.at, *end = rule + robots->rules.n;
	while (rule < end && !wildcard_matches(text_at(robots, rule->pattern),
					       rule->has_query ? &with_query : &plain))
		rule++;
	free(plain.positions);
	free(with_query.positions);
	buf_free(&forms);
	return rule == end || rule->allow;
}

Millis robots_delay(const Robots *robots)
{
	return robots->delay;
}

size_t robots_sitemap_count(const Robots *robots)
{
	return robots->sitemaps.n;
}

Str robots_sitemap(const Robots *robots, size_t i)
{
	return text_at(robots, robots->sitemaps.at[i]);
}

void robots_free(Robots *robots)
{
	if (!robots)
		return;
	buf_free(&robots->text);
	free(robots->rules.at);
	free(robots->sitemaps.at);
	free(robots);
}

/* RFC 9309, 2.2.1: letters, underscores and hyphens. */
Str robots_token(const char *user_agent)
{
	Str token = {user_agent, 0};
	for (const char *c = user_agent; ascii_letter(*c) || *c == '_' || *c == '-'; c++)
		token.n++;
	return token.n ? token : S("swim");
}
