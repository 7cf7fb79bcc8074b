#include "extract/rules/json_path.h"

#include "base/error.h"
#include "record/fields.h"

/* Each list on the way is read once more, so lists within lists must not go on for ever. */
enum { SEARCH_DEPTH = 32 };

/* One step of a path: a name, or if that is empty a place in a list. */
typedef struct {
	Str name;
	int64_t index;
} JsonStep;

static bool take_step(Str *path, JsonStep *step)
{
	*step = (JsonStep){0};
	if (str_starts(*path, S(".[")))
		*path = str_from(*path, 1);
	char first = path->p[0];
	*path = str_from(*path, 1);
	if (first == '[')
		return str_contains(*path, S("]")) &&
		       str_to_int(str_cut(path, ']'), &step->index) && step->index >= 0;
	if (first == '.' && str_starts(*path, S("\""))) {
		*path = str_from(*path, 1);
		return str_contains(*path, S("\"")) && (step->name = str_cut(path, '"')).n;
	}
	size_t n = 0;
	while (n < path->n && !strchr(".[]\"| ", path->p[n]))
		n++;
	step->name = str_upto(*path, n);
	*path = str_from(*path, n);
	return first == '.' && n;
}

/* Neither CSS nor XPath can have a name or a bracket straight after "| .". */
bool json_path_take(Str *selector, Str *path)
{
	*path = S("");
	for (Str rest = *selector; rest.n && !path->n;) {
		char c = rest.p[0];
		rest = str_from(rest, 1);
		Str next = str_trim(rest);
		if (c == '"' || c == '\'') {
			str_cut(&rest, c);
		} else if (c == '|' && next.n > 1 && next.p[0] == '.' &&
			   !strchr("./ |", next.p[1])) {
			*path = next;
			selector->n -= rest.n + 1;
		}
	}
	JsonStep step;
	for (Str rest = *path; rest.n;)
		if (!take_step(&rest, &step))
			return fail("'%.*s' is not a path such as .offers[0].price", FMT(*path));
	return true;
}

typedef struct {
	Str path, after_step;
	JsonStep step;
	bool in_list;
	int64_t index;
	int depth;
	Str found;
} Search;

static Str find(Str json, Str path, int depth);

static void search_member(void *context, Str name, Str value)
{
	Search *search = context;
	bool by_name = search->step.name.n;
	if (search->found.n)
		return;
	if (by_name ? str_eq(name, search->step.name)
		    : search->in_list && search->index++ == search->step.index)
		search->found = find(value, search->after_step, search->depth + 1);
	else if (by_name && (search->in_list || str_eq(name, S("@graph"))))
		search->found = find(value, search->path, search->depth + 1);
}

static Str find(Str json, Str path, int depth)
{
	if (!path.n)
		return str_eq(json, S("null")) ? S("") : json;
	Search search = {
		.path = path, .after_step = path, .in_list = json.p[0] == '[', .depth = depth};
	take_step(&search.after_step, &search.step);
	/* [0] of a value that is not a list is that value. */
	if (!search.in_list && !search.step.name.n && !search.step.index)
		return find(json, search.after_step, depth);
	if (depth < SEARCH_DEPTH)
		fields_visit_json(json, search_member, &search);
	return search.found;
}

Str json_path_find(Str json, Str path)
{
	return find(json, path, 0);
}
