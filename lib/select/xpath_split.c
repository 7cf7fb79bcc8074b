/* The grammar is that of XPath 1.0, sections 2 and 3. Each function copies or rewrites one part. */
#include "select/xpath_split.h"

#include "select/css.h"
#include "select/xpath_strings.h"

#include <stdio.h>

/* What the value of an expression depends on. */
enum { ON_NODE = 1, ON_ROOT = 2 };

typedef struct {
	Str rest;
	XPathParts *parts;
	bool failed;
} XpathRewriter;

static unsigned expression(XpathRewriter *rewriter, Buf *out);

static bool is_next(XpathRewriter *rewriter, Str token)
{
	css_skip_spaces(&rewriter->rest);
	return str_starts(rewriter->rest, token);
}

static bool take(XpathRewriter *rewriter, Str token)
{
	bool next = is_next(rewriter, token);
	rewriter->rest = str_from(rewriter->rest, next ? token.n : 0);
	return next;
}

static bool copy(XpathRewriter *rewriter, Buf *out, Str token)
{
	bool next = take(rewriter, token);
	buf_add(out, next ? token : S(""));
	return next;
}

static Str take_name(XpathRewriter *rewriter)
{
	css_skip_spaces(&rewriter->rest);
	Str rest = rewriter->rest;
	size_t n = 0;
	while (n < rest.n && (css_in_name(rest.p[n]) || rest.p[n] == '.'))
		n++;
	rewriter->rest = str_from(rest, n);
	return str_upto(rest, n);
}

/* Compiles the text as a part, empties it, and returns the part's number. */
static size_t add_part(XpathRewriter *rewriter, Buf *text)
{
	static unsigned long parts_made;
	XPathPart part = {.compiled = xmlXPathCompile(BAD_CAST buf_cstr(text))};
	snprintf(part.key, sizeof part.key, "%lu", ++parts_made);
	rewriter->failed |= !part.compiled;
	PUSH(*rewriter->parts, part);
	text->n = 0;
	return rewriter->parts->n - 1;
}

static void copy_literal(XpathRewriter *rewriter, Buf *out)
{
	char quote = rewriter->rest.p[0];
	rewriter->rest = str_from(rewriter->rest, 1);
	Str text = str_cut(&rewriter->rest, quote);
	buf_printf(out, "%c%.*s%c", quote, FMT(text), quote);
}

static void predicates(XpathRewriter *rewriter, Buf *out)
{
	while (copy(rewriter, out, S("["))) {
		expression(rewriter, out);
		rewriter->failed |= !copy(rewriter, out, S("]"));
	}
}

/* Returns whether the step can reach one node from two. */
static bool step(XpathRewriter *rewriter, Buf *out)
{
	bool up = copy(rewriter, out, S(".."));
	if (up || copy(rewriter, out, S("."))) {
		predicates(rewriter, out);
		return up;
	}
	copy(rewriter, out, S("@"));
	Str name = take_name(rewriter), axis = S("child");
	if (take(rewriter, S("::"))) {
		axis = name;
		buf_printf(out, "%.*s::", FMT(axis));
		name = take_name(rewriter);
	}
	if (str_eq(name, S("xml")) && take(rewriter, S(":"))) { /* in the tree, it is just a name */
		name = take(rewriter, S("*")) ? S("") : take_name(rewriter);
		buf_printf(out,
			   name.n ? "*[name()='xml:%.*s']" : "*[starts-with(name(),'xml:%.*s')]",
			   FMT(name));
	} else if (name.n) {
		buf_add(out, name);
	} else {
		rewriter->failed |= !copy(rewriter, out, S("*"));
	}
	if (copy(rewriter, out, S("("))) {
		if (!is_next(rewriter, S(")")) && rewriter->rest.n)
			copy_literal(rewriter, out);
		copy(rewriter, out, S(")"));
	}
	predicates(rewriter, out);
	return !str_listed(S("child attribute self"), ' ', axis);
}

/* Makes `path` a call that takes the steps in `next` from each of its nodes. */
static void wrap(XpathRewriter *rewriter, Buf *path, const char *function, Buf *next)
{
	Buf call = {0};
	buf_printf(&call, "%s(%.*s,%zu)", function, FMT(buf_str(path)), add_part(rewriter, next));
	buf_free(path);
	*path = call;
}

static bool starts_upward(Str path)
{
	path = str_from(path, str_starts(path, S("./")) ? 2 : 0);
	return str_starts(path, S("..")) || str_starts(path, S("parent::")) ||
	       str_starts(path, S("ancestor::")) || str_starts(path, S("ancestor-or-self::"));
}

/* Adds the steps that follow `path`, each with its slashes. */
static void further_steps(XpathRewriter *rewriter, Buf *path)
{
	Buf next = {0};
	while (!rewriter->failed && is_next(rewriter, S("/"))) {
		buf_set(&next, S("."));
		/* The items of a list have one parent, so ../h2 is the same for them all. */
		if (starts_upward(buf_str(path))) {
			further_steps(rewriter, &next);
			wrap(rewriter, path, "swim-shared", &next);
			break;
		}
		bool merges = copy(rewriter, &next, S("//"));
		if (!merges)
			copy(rewriter, &next, S("/"));
		merges |= step(rewriter, &next);
		if (merges && path->n && !str_eq(buf_str(path), S(".")))
			wrap(rewriter, path, "swim-each", &next);
		else
			buf_add(path, str_from(buf_str(&next), 1));
	}
	buf_free(&next);
}

static unsigned function_call(XpathRewriter *rewriter, Buf *out, Str name)
{
	buf_printf(out, "%s%.*s(", xpath_is_corrected(name) ? "swim-" : "", FMT(name));
	if (copy(rewriter, out, S(")")))
		return str_listed(S("true false"), ' ', name) ? 0 : ON_NODE;
	unsigned depends = str_eq(name, S("lang")) ? ON_NODE : 0;
	do
		depends |= expression(rewriter, out);
	while (copy(rewriter, out, S(",")));
	rewriter->failed |= !copy(rewriter, out, S(")"));
	return depends;
}

static bool at_number(Str text)
{
	text = str_from(text, str_starts(text, S(".")));
	return text.n && ascii_digit(text.p[0]);
}

/* libxml2 also takes an exponent, as in 1e-3. */
static void copy_number(XpathRewriter *rewriter, Buf *out)
{
	Str rest = rewriter->rest;
	size_t n = 1;
	while (n < rest.n && (ascii_digit(rest.p[n]) || strchr(".eE", rest.p[n]) ||
			      (strchr("eE", rest.p[n - 1]) && strchr("+-", rest.p[n]))))
		n++;
	copy(rewriter, out, str_upto(rest, n));
}

/* What a path starts with, unless that is a slash. */
static unsigned path_start(XpathRewriter *rewriter, Buf *out)
{
	unsigned depends = 0;
	XpathRewriter ahead = *rewriter;
	Str name = take_name(&ahead), *rest = &rewriter->rest;
	if (copy(rewriter, out, S("("))) {
		depends = expression(rewriter, out);
		rewriter->failed |= !copy(rewriter, out, S(")"));
	} else if (css_at_string(*rest)) {
		copy_literal(rewriter, out);
	} else if (at_number(*rest)) {
		copy_number(rewriter, out);
	} else if (copy(rewriter, out, S("$"))) {
		buf_add(out, take_name(rewriter));
	} else if (take(&ahead, S("(")) &&
		   !str_listed(S("node text comment processing-instruction"), ' ', name)) {
		*rest = ahead.rest;
		depends = function_call(rewriter, out, name);
	} else {
		step(rewriter, out);
		depends = ON_NODE;
	}
	predicates(rewriter, out);
	return depends;
}

static bool at_bare_root(XpathRewriter ahead)
{
	return take(&ahead, S("/")) &&
	       (!str_trim(ahead.rest).n || strchr(")],|=!<>+-", str_trim(ahead.rest).p[0]));
}

static unsigned path(XpathRewriter *rewriter, Buf *out)
{
	if (at_bare_root(*rewriter) && copy(rewriter, out, S("/")))
		return ON_ROOT;
	Buf text = {0};
	unsigned depends = is_next(rewriter, S("/")) ? ON_ROOT : path_start(rewriter, &text);
	further_steps(rewriter, &text);
	if (depends == ON_ROOT)
		buf_printf(out, "swim-once(%zu)", add_part(rewriter, &text));
	buf_add(out, buf_str(&text));
	buf_free(&text);
	return depends;
}

static unsigned operand(XpathRewriter *rewriter, Buf *out)
{
	while (copy(rewriter, out, S("-")))
		continue;
	Buf paths = {0};
	unsigned depends = path(rewriter, &paths);
	bool several = is_next(rewriter, S("|"));
	while (take(rewriter, S("|"))) {
		buf_addc(&paths, ',');
		depends |= path(rewriter, &paths);
	}
	buf_printf(out, several ? "swim-union(%.*s)" : "%.*s", FMT(buf_str(&paths)));
	buf_free(&paths);
	return depends;
}

static bool copy_operator(XpathRewriter *rewriter, Buf *out)
{
	for (Str rest = S("!= <= >= = < > + - * and or div mod"); rest.n;) {
		Str sign = str_cut(&rest, ' ');
		if (take(rewriter, sign)) {
			buf_printf(out, " %.*s ", FMT(sign));
			return true;
		}
	}
	return false;
}

static unsigned expression(XpathRewriter *rewriter, Buf *out)
{
	unsigned depends = 0;
	do
		depends |= operand(rewriter, out);
	while (!rewriter->failed && copy_operator(rewriter, out));
	return depends;
}

bool xpath_split(XPathParts *parts, Str xpath, bool *absolute)
{
	XpathRewriter rewriter = {.rest = xpath, .parts = parts};
	Buf whole = {0};
	*absolute = !(expression(&rewriter, &whole) & ON_NODE);
	/* libxml2 takes a little more than the standard does. That runs as written. */
	if (rewriter.failed || str_trim(rewriter.rest).n) {
		buf_set(&whole, xpath);
		*absolute = false;
	}
	size_t last = add_part(&rewriter, &whole);
	buf_free(&whole);
	return parts->at[last].compiled;
}
