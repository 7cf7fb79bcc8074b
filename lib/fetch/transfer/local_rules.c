#include "fetch/transfer/local_rules.h"

#include "base/utf8.h"
#include "http/status.h"
#include "url/percent.h"

/* What a splat or a placeholder has matched. */
typedef struct {
	Str name, value;
} Binding;

typedef ARRAY(Binding) Bindings;

/* Takes the line's next word. A # at the start of one begins a comment. */
static Str take_word(Str *line)
{
	*line = str_trim(*line);
	size_t length = 0;
	while (length < line->n && line->p[0] != '#' && !ascii_space(line->p[length]))
		length++;
	Str word = str_upto(*line, length);
	*line = str_from(*line, length);
	return word;
}

static bool is_address(Str word)
{
	return str_starts(word, S("/")) || str_case_starts(word, S("http://")) ||
	       str_case_starts(word, S("https://"));
}

static bool is_pair(Str word)
{
	return !is_address(word) && str_find(word, '=') < word.n;
}

static Str without_slash(Str path)
{
	return str_upto(path, path.n - str_ends(path, S("/")));
}

/* Reads what follows the target. Returns whether the rule holds for every visitor. */
static bool read_status(HostRule *rule, Str word, Str line)
{
	int64_t status = 301;
	if (word.n && !is_pair(word)) {
		rule->forced = str_ends(word, S("!"));
		if (!str_to_int(str_upto(word, word.n - rule->forced), &status) || status < 200 ||
		    status > 599)
			rule->fault = "its status is not one such as 301 or 200!";
		word = take_word(&line);
	}
	rule->status = (int)status;
	bool for_all = true;
	for (; word.n; word = take_word(&line)) {
		if (!is_pair(word))
			rule->fault = "what follows its status is no condition such as Country=nz";
		for_all &= str_case_starts(word, S("Sign"));
	}
	return for_all;
}

/* A path that lacks the folder's own is taken to be within the folder, and so is its target. */
static void set_paths(HostRule *rule, Str from, Str to, const Url *prefix)
{
	Str top = without_slash(url_path(prefix));
	if (str_starts(from, top) && (from.n == top.n || from.p[top.n] == '/'))
		top = S("");
	Buf path = {0}, target = {0};
	percent_normalise(&path, top);
	percent_normalise(&path, without_slash(from));
	buf_printf(&target, "%.*s%.*s", FMT(str_starts(to, S("/")) ? top : S("")), FMT(to));
	rule->from = buf_cstr(&path);
	rule->to = buf_cstr(&target);
}

static void read_line(HostRules *rules, Str whole, long number, const Url *prefix)
{
	Str line = whole, from = take_word(&line), parameters = {line.p, 0}, to;
	if (!from.n)
		return;
	while (is_pair(to = take_word(&line)))
		parameters.n = (size_t)(line.p - parameters.p);
	HostRule rule = {.line = number};
	/* A rule such as "/members 200! Role=member" guards files, and needs no target. */
	bool has_target = !str_starts(to, S("200"));
	Str status = has_target ? take_word(&line) : to;
	bool applies = read_status(&rule, status, line) && has_target;
	Url url = {0};
	if (!is_address(from) || !url_parse(&url, from, prefix, S("")))
		rule.fault = "it starts with neither a path nor a URL";
	else if (has_target && !is_address(to))
		rule.fault = "it has no target that starts with / or http";
	else if (str_find(url_path(&url), '*') + 1 < without_slash(url_path(&url)).n)
		rule.fault = "a * can stand only at the end of a path";

	if (rule.fault) {
		rule.from = str_dup(str_trim(whole));
		PUSH(rules->all, rule);
	} else if (applies && str_eq(url_origin(&url), url_origin(prefix))) {
		set_paths(&rule, url_path(&url), to, prefix);
		rule.parameters = str_dup(parameters);
		PUSH(rules->all, rule);
	}
	url_free(&url);
}

void host_rules_read(HostRules *rules, Str text, const Url *prefix)
{
	text = str_from(text, str_starts(text, UTF8_BOM) ? UTF8_BOM.n : 0);
	for (long number = 1; text.n; number++) {
		Str line = str_cut(&text, '\n');
		read_line(rules, line, number, prefix);
	}
	for (size_t i = 0; i < rules->all.n; i++) {
		HostRule *rule = &rules->all.at[i];
		if (!rule->fault && (*rule->parameters || strpbrk(rule->from, "*:")))
			PUSH(rules->patterns, i);
		else if (!rule->fault && !map_get(&rules->by_path, str_of(rule->from)))
			map_put(&rules->by_path, str_of(rule->from), rule);
	}
}

/* A slash at the end of the path makes no difference, but a splat keeps it. */
static bool match_path(Str pattern, Str path, Bindings *bindings)
{
	while (pattern.n) {
		Str rest = path, wanted = str_cut(&pattern, '/'), segment = str_cut(&path, '/');
		if (str_ends(wanted, S("*")) && str_starts(rest, str_upto(wanted, wanted.n - 1))) {
			PUSH(*bindings, (Binding){S("splat"), str_from(rest, wanted.n - 1)});
			return true;
		}
		if (str_starts(wanted, S(":")) && segment.n)
			PUSH(*bindings, (Binding){str_from(wanted, 1), segment});
		else if (!str_eq(wanted, segment))
			return false;
	}
	return !without_slash(path).n;
}

static bool match_parameter(Str wanted, Str query, Bindings *bindings)
{
	Str name = str_cut(&wanted, '=');
	while (query.n) {
		Str value = str_cut(&query, '&');
		if (!str_eq(str_cut(&value, '='), name))
			continue;
		if (!str_starts(wanted, S(":")))
			return str_eq(value, wanted);
		PUSH(*bindings, (Binding){str_from(wanted, 1), value});
		return true;
	}
	return false;
}

static bool matches(const HostRule *rule, Str path, Str query, Bindings *bindings)
{
	bindings->n = 0;
	bool ok = match_path(str_of(rule->from), path, bindings);
	for (Str rest = str_of(rule->parameters), word; ok && (word = take_word(&rest)).n;)
		ok = match_parameter(word, query, bindings);
	return ok;
}

static void fill_in(Buf *out, Str target, const Bindings *bindings)
{
	out->n = 0;
	while (buf_add(out, str_cut(&target, ':')), target.n) {
		Binding longest = {S(""), S(":")};
		for (size_t i = 0; i < bindings->n; i++)
			if (str_starts(target, bindings->at[i].name) &&
			    bindings->at[i].name.n > longest.name.n)
				longest = bindings->at[i];
		buf_add(out, longest.value);
		target = str_from(target, longest.name.n);
	}
}

const HostRule *host_rules_match(const HostRules *rules, const Url *url, Buf *to)
{
	Buf path = {0};
	percent_normalise(&path, url_path(url));
	Str query = url_target(url);
	str_cut(&query, '?');
	const HostRule *found = map_get(&rules->by_path, without_slash(buf_str(&path)));
	Bindings bindings = {0};
	for (size_t i = 0; i < rules->patterns.n; i++) {
		const HostRule *rule = &rules->all.at[rules->patterns.at[i]];
		if ((!found || rule < found) && matches(rule, buf_str(&path), query, &bindings))
			found = rule;
	}
	if (found && matches(found, buf_str(&path), query, &bindings))
		fill_in(to, str_of(found->to), &bindings);
	if (found && query.n && !*found->parameters && !strpbrk(found->to, "?#"))
		buf_printf(to, "?%.*s", FMT(query));
	free(bindings.at);
	buf_free(&path);
	return found;
}

bool host_rule_catches_all(const HostRule *rule)
{
	return status_ok(rule->status) && strchr(rule->from, '*') && !strstr(rule->to, ":splat");
}

void host_rules_free(HostRules *rules)
{
	for (size_t i = 0; i < rules->all.n; i++) {
		free(rules->all.at[i].from);
		free(rules->all.at[i].parameters);
		free(rules->all.at[i].to);
	}
	free(rules->all.at);
	free(rules->patterns.at);
	map_free(&rules->by_path, NULL);
}
